#include "cmd/nettrace-to-tsv/decode.h"

#include "cmd/nettrace-to-tsv/values.h"
#include "common/base/number.h"

/* Arrays repeat their keys, so a small payload could stand for more JSON than a row may hold. */
enum { MAX_JSON = 16 << 20 };

/* `from.failed` stands for every way in which a payload can miss its layout. */
struct decoder {
	struct cursor from;
	struct view payload;
	unsigned dialect;
	bool is_strict; /* the payload must fit exactly, and hold only likely values */
	bool located;   /* inside an array that lies elsewhere in the payload */
	uint32_t counters[MAX_COUNTERS];
	struct buf *json;
	size_t json_start;
	const char *json_end; /* of the room in it */
};

/* Each put function writes at `to` and returns the new end, which growth may have moved. */
static char *put_object(struct decoder *decoder, char *to, const struct field *object);
static char *put_array(struct decoder *decoder, char *to, const struct field *array);

static char *grow_json(struct decoder *decoder, char *to, size_t size)
{
	struct buf *json = decoder->json;

	buf_written(json, to);
	if (json->len - decoder->json_start > MAX_JSON)
		decoder->from.failed = true;
	to = buf_room(json, size);
	decoder->json_end = json->at + json->cap;
	return to;
}

static inline char *make_room(struct decoder *decoder, char *to, size_t size)
{
	if (__builtin_expect((size_t)(decoder->json_end - to) <= size, 0))
		return grow_json(decoder, to, size);
	return to;
}

/* Most of the runtime's numbers are small. */
static inline char *put_uint(char *to, uint64_t value)
{
	if (value >= 10)
		return format_uint(to, value);
	*to = (char)('0' + value);
	return to + 1;
}

static inline char *put_address(char *to, uint64_t address)
{
	to = format_hex(put_text(to, VIEW("\"0x")), address);
	*to++ = '"';
	return to;
}

static char *put_bool(char *to, bool value)
{
	return put_text(to, value ? VIEW("true") : VIEW("false"));
}

static char *put_doubtful_bool(struct decoder *decoder, char *to)
{
	if (decoder->dialect & SHORT_BOOLS)
		return put_bool(to, take_uint(&decoder->from, 1));

	uint64_t value = take_uint(&decoder->from, 4);

	if (value > 1 && decoder->is_strict)
		cursor_fail(&decoder->from);
	return put_bool(to, value);
}

static char *put_doubtful_time(struct decoder *decoder, char *to)
{
	uint64_t filetime = 0;

	if (decoder->dialect & SHORT_TIMES)
		filetime = take_uint(&decoder->from, 8);
	else if (!take_system_time(&decoder->from, &filetime))
		cursor_fail(&decoder->from);
	return json_from_filetime(to, filetime);
}

static char *put_varint(char *to, uint64_t zigzag)
{
	return format_int(to, (int64_t)(zigzag >> 1 ^ -(zigzag & 1)));
}

static char *put_real(char *to, struct cursor *from, bool is_float)
{
	union {
		uint64_t bits;
		float narrow;
		double wide;
	} value = { take_uint(from, is_float ? 4 : 8) };

	return json_from_real(to, is_float ? value.narrow : value.wide, is_float);
}

static char *put_utf8_string(struct decoder *decoder, char *to)
{
	struct cursor *from = &decoder->from;
	struct view text = take_bytes(from, strnlen(from->at, cursor_left(from)));

	take_bytes(from, 1);
	return json_put_string(make_room(decoder, to, json_string_room(text.len)), text, "");
}

/* Needs JSON_SCALAR_ROOM, and makes any more that it wants. */
static char *put_other_value(struct decoder *decoder, char *to, const struct field *field)
{
	struct cursor *from = &decoder->from;

	switch (field->type) {
	case FIELD_I8:
		return format_int(to, (int8_t)take_uint(from, 1));
	case FIELD_I16:
		return format_int(to, (int16_t)take_uint(from, 2));
	case FIELD_I32:
		return format_int(to, (int32_t)take_uint(from, 4));
	case FIELD_I64:
		return format_int(to, (int64_t)take_uint(from, 8));
	case FIELD_VARUINT:
		return format_uint(to, take_varuint(from));
	case FIELD_VARINT:
		return put_varint(to, take_varuint(from));
	case FIELD_FLOAT:
	case FIELD_DOUBLE:
		return put_real(to, from, field->type == FIELD_FLOAT);
	case FIELD_BOOL8:
		return put_bool(to, take_uint(from, 1));
	case FIELD_BOOL32:
		return put_bool(to, take_uint(from, 4));
	case FIELD_BOOL:
		return put_doubtful_bool(decoder, to);
	case FIELD_FILETIME:
		return json_from_filetime(to, take_uint(from, 8));
	case FIELD_TIME:
		return put_doubtful_time(decoder, to);
	case FIELD_GUID:
		return json_take_guid(to, from);
	case FIELD_UTF16_STRING:
		return json_take_utf16_string(
			make_room(decoder, to, json_string_room(cursor_left(from))), from);
	case FIELD_UTF8_STRING:
		return put_utf8_string(decoder, to);
	case FIELD_UTF16_UNIT:
		return json_from_utf16(to, take_bytes(from, 2));
	case FIELD_UTF8_UNIT:
		return json_put_string(to, take_bytes(from, 1), "");
	case FIELD_OBJECT:
		return put_object(decoder, to, field);
	case FIELD_ARRAY:
		return put_array(decoder, to, field);
	default:
		cursor_fail(from);
		return to;
	}
}

/*
 * Nearly all of the runtime's fields are unsigned integers, addresses or gaps, which share one
 * load. `from` stands in for the decoder's cursor, which every written byte would force out of
 * registers.
 */
ALWAYS_INLINE char *put_value(struct decoder *decoder, struct cursor *from, char *to,
			      const struct field *field)
{
	if (field->type > LAST_PLAIN_FIELD) {
		decoder->from = (struct cursor){ from->at, from->end, decoder->from.failed };
		to = put_other_value(decoder, to, field);
		from->at = decoder->from.at;
		return to;
	}
	if (__builtin_expect(cursor_left(from) < field->size, 0)) {
		decoder->from.failed = true;
		from->at = from->end;
		return to;
	}

	uint64_t value;

	memcpy(&value, from->at, sizeof value);
	value &= field->mask;
	from->at += field->size;
	if (field->type == FIELD_GAP)
		return to;
	if (field->type >= FIELD_ADDRESS32)
		return put_address(to, value);
	if (__builtin_expect(field->counter, 0))
		decoder->counters[field->counter] = (uint32_t)value;
	return put_uint(to, value);
}

static char *put_char(struct decoder *decoder, char *to, char byte)
{
	to = make_room(decoder, to, 1);
	*to = byte;
	return to + 1;
}

static char *put_object(struct decoder *decoder, char *to, const struct field *object)
{
	struct cursor from = decoder->from;

	if (!object->has_key)
		*to++ = '{';
	for (const struct field *field = object->members; field; field = field->next) {
		struct view key = field->key;

		to = make_room(decoder, to, key.len + JSON_SCALAR_ROOM);
		if (key.len <= KEY_PADDING)
			memcpy(to, key.at, KEY_PADDING);
		else
			memcpy(to, key.at, key.len);
		to = put_value(decoder, &from, to + key.len, field);
	}
	decoder->from.at = from.at;
	return put_char(decoder, to, '}');
}

/* The count of a located array, which runs to the end of its bytes. */
static const uint64_t TO_THE_END = UINT64_MAX;

/* A buffer of a set size holds its text up to a zero. */
static struct view before_zero(struct view text, size_t unit)
{
	struct cursor from = cursor_over(text);
	size_t len = 0;

	while (take_uint(&from, unit) != 0)
		len += unit;
	return view_first(text, len);
}

static char *put_units(struct decoder *decoder, char *to, const struct field *array, uint64_t count)
{
	enum field_type type = array->members->type;
	size_t unit = type == FIELD_UTF16_UNIT ? 2 : 1;
	struct cursor *from = &decoder->from;
	struct view text = take_bytes(from, count == TO_THE_END ? cursor_left(from) : count * unit);

	to = make_room(decoder, to, json_string_room(text.len));
	if (type == FIELD_HEX_BYTE)
		return json_from_bytes(to, text);
	if (array->extent != EXTENT_PREFIXED)
		text = before_zero(text, unit);
	return unit == 2 ? json_from_utf16(to, text) : json_put_string(to, text, "");
}

static char *put_elements(struct decoder *decoder, char *to, const struct field *array,
			  uint64_t count)
{
	const struct field *element = array->members;
	struct cursor *from = &decoder->from;

	if (element->type == FIELD_UTF16_UNIT || element->type == FIELD_UTF8_UNIT ||
	    element->type == FIELD_HEX_BYTE)
		return put_units(decoder, to, array, count);
	*to++ = '[';
	for (uint64_t i = 0; i < count && !from->failed; i++) {
		const char *start = from->at;

		if (count == TO_THE_END && start == from->end)
			break;
		to = make_room(decoder, to, 1 + JSON_SCALAR_ROOM);
		if (i > 0)
			*to++ = ',';
		to = put_value(decoder, from, to, element);
		if (from->at == start) /* elements of no size would let a count spin for nothing */
			cursor_fail(from);
	}
	return put_char(decoder, to, ']');
}

static char *put_located_array(struct decoder *decoder, char *to, const struct field *array)
{
	uint64_t offset = take_uint(&decoder->from, 2);
	uint64_t size = take_uint(&decoder->from, 2);
	struct cursor after = decoder->from;
	struct cursor place = cursor_over(decoder->payload);

	if (array->extent == EXTENT_RELATIVE)
		place.at = after.at;
	take_bytes(&place, offset);
	decoder->from = cursor_over(take_bytes(&place, size));
	if (after.failed || place.failed || decoder->located) {
		cursor_fail(&decoder->from);
	} else {
		decoder->located = true;
		to = put_elements(decoder, to, array, TO_THE_END);
		decoder->located = false;
	}
	if (decoder->from.failed)
		cursor_fail(&after);
	decoder->from = after;
	return to;
}

static char *put_array(struct decoder *decoder, char *to, const struct field *array)
{
	switch (array->extent) {
	case EXTENT_PREFIXED:
		return put_elements(decoder, to, array, take_uint(&decoder->from, 2));
	case EXTENT_FIXED:
		return put_elements(decoder, to, array, array->count);
	case EXTENT_COUNTED:
		return put_elements(decoder, to, array, decoder->counters[array->counter]);
	default:
		return put_located_array(decoder, to, array);
	}
}

/* Adds nothing unless the payload fits. */
static inline bool add_fields(struct buf *json, const struct layout *layout, struct view payload,
			      unsigned dialect, bool is_strict)
{
	char *to = buf_room(json, JSON_SCALAR_ROOM);
	struct decoder decoder = {
		.from = cursor_over(payload),
		.payload = payload,
		.dialect = dialect,
		.is_strict = is_strict,
		.json = json,
		.json_start = json->len,
		.json_end = json->at + json->cap,
	};

	buf_written(json, put_object(&decoder, to, layout->object));
	if (!decoder.from.failed &&
	    (cursor_left(&decoder.from) == 0 || !(is_strict || layout->is_whole)) &&
	    json->len - decoder.json_start <= MAX_JSON)
		return true;
	json->len = decoder.json_start;
	return false;
}

static bool add_in_any_dialect(struct buf *json, const struct layout *layout, struct view payload,
			       bool is_strict)
{
	for (unsigned dialect = 0; dialect <= layout->dialects; dialect++)
		if (add_fields(json, layout, payload, dialect, is_strict))
			return true;
	return false;
}

static void add_hex(struct buf *json, struct view payload)
{
	if (payload.len == 0) {
		buf_add_str(json, "{}");
		return;
	}
	buf_add_str(json, "{\"hex\":");
	buf_written(json, json_from_bytes(buf_room(json, 2 * payload.len + 2), payload));
	buf_add_char(json, '}');
}

void decode_payload(struct buf *json, const struct layout *layout, struct view payload)
{
	bool fits;

	if (layout->dialects)
		fits = add_in_any_dialect(json, layout, payload, true) ||
		       add_in_any_dialect(json, layout, payload, false);
	else
		fits = layout->object && add_fields(json, layout, payload, 0, false);
	if (!fits)
		add_hex(json, payload);
}
