#include "cmd/nettrace-to-tsv/field_lists.h"

#include "cmd/nettrace-to-tsv/values.h"

enum encoding {
	PLAIN_FIELDS,  /* type, name; no arrays */
	TAGGED_FIELDS, /* size, name, type; in a tag after an empty list of plain fields */
	V6_FIELDS,     /* size, name, type, in narrower numbers and UTF-8 */
};

enum { TAG_OPCODE = 1, TAG_FIELDS };

/* System.TypeCode, and EventPipe's additions from 17 on. */
enum type_code {
	CODE_OBJECT = 1,
	CODE_BOOL = 3,
	CODE_TIME = 16,
	CODE_ARRAY = 19,
	CODE_FIXED_ARRAY = 22,
	CODE_RELATIVE_ARRAY = 24,
	CODE_ABSOLUTE_ARRAY = 25,
};

static const enum field_type scalar_types[] = {
	[4] = FIELD_UTF16_UNIT, [5] = FIELD_I8,
	[6] = FIELD_U8,         [7] = FIELD_I16,
	[8] = FIELD_U16,        [9] = FIELD_I32,
	[10] = FIELD_U32,       [11] = FIELD_I64,
	[12] = FIELD_U64,       [13] = FIELD_FLOAT,
	[14] = FIELD_DOUBLE,    [15] = FIELD_DOUBLE, /* EventSource stores a decimal so */
	[17] = FIELD_GUID,      [18] = FIELD_UTF16_STRING,
	[20] = FIELD_VARINT,    [21] = FIELD_VARUINT,
	[23] = FIELD_UTF8_UNIT, [26] = FIELD_BOOL8,
};

struct parser {
	struct trace *trace;
	struct arena *arena;
	enum encoding encoding;
	bool units_are_strings;
	unsigned depth;
	unsigned dialects;
	bool is_unreadable;
};

static struct field *take_type(struct parser *parser, struct cursor *from);

static void take_utf16_member(struct parser *parser, struct cursor *list,
			      struct object_builder *builder)
{
	struct buf *utf8 = &parser->trace->name;
	struct field *member;
	struct view name;

	if (parser->encoding == PLAIN_FIELDS) {
		member = take_type(parser, list);
		name = take_utf16_string(list);
	} else {
		struct cursor from = cursor_over(take_bytes(list, take_uint(list, 4) - 4));

		name = take_utf16_string(&from);
		member = take_type(parser, &from);
	}
	utf8->len = 0;
	add_utf16_as_utf8(utf8, name);
	object_append(parser->arena, builder, buf_view(utf8), member);
}

static void take_v6_member(struct parser *parser, struct cursor *list,
			   struct object_builder *builder)
{
	struct cursor from = cursor_over(take_bytes(list, take_uint(list, 2)));
	struct view name = take_string(&from);
	struct field *member = take_type(parser, &from);

	if (parser->units_are_strings && member->type == FIELD_UTF8_UNIT)
		member = field_new_array(parser->arena, EXTENT_PREFIXED, member);
	object_append(parser->arena, builder, name, member);
}

static struct field *take_object(struct parser *parser, struct cursor *from)
{
	struct object_builder builder = { .object = field_new(parser->arena, FIELD_OBJECT) };
	uint64_t count = take_uint(from, parser->encoding == V6_FIELDS ? 2 : 4);

	for (uint64_t i = 0; i < count && !from->failed; i++)
		(parser->encoding == V6_FIELDS ? take_v6_member : take_utf16_member)(parser, from,
										     &builder);
	return builder.object;
}

static struct field *take_array(struct parser *parser, struct cursor *from, enum extent extent)
{
	struct field *array = field_new_array(parser->arena, extent, take_type(parser, from));

	if (extent == EXTENT_FIXED)
		array->count = (uint16_t)take_uint(from, 2);
	if (parser->encoding == PLAIN_FIELDS)
		parser->is_unreadable = true;
	return array;
}

static enum field_type scalar_type(struct parser *parser, uint64_t code)
{
	if (code == CODE_BOOL) {
		parser->dialects |= SHORT_BOOLS;
		return FIELD_BOOL;
	}
	if (code == CODE_TIME && parser->encoding == V6_FIELDS) {
		parser->dialects |= SHORT_TIMES;
		return FIELD_TIME;
	}
	if (code == CODE_TIME)
		return FIELD_FILETIME;
	return code < LENGTH_OF(scalar_types) && scalar_types[code] ? scalar_types[code]
								    : FIELD_UNKNOWN;
}

static struct field *take_coded_type(struct parser *parser, struct cursor *from, uint64_t code)
{
	switch (code) {
	case CODE_OBJECT:
		return take_object(parser, from);
	case CODE_ARRAY:
		return take_array(parser, from, EXTENT_PREFIXED);
	case CODE_FIXED_ARRAY:
		return take_array(parser, from, EXTENT_FIXED);
	case CODE_RELATIVE_ARRAY:
		return take_array(parser, from, EXTENT_RELATIVE);
	case CODE_ABSOLUTE_ARRAY:
		return take_array(parser, from, EXTENT_ABSOLUTE);
	default:
		return field_new(parser->arena, scalar_type(parser, code));
	}
}

static struct field *take_type(struct parser *parser, struct cursor *from)
{
	if (++parser->depth > MAX_NESTING) {
		damaged_at(parser->trace, from->at, "the nesting of fields is over the limit, %d",
			   MAX_NESTING);
		cursor_fail(from);
	}

	uint64_t code = take_uint(from, parser->encoding == V6_FIELDS ? 1 : 4);
	struct field *field = take_coded_type(parser, from, code);

	if (from->failed || field->type == FIELD_UNKNOWN)
		parser->is_unreadable = true;
	parser->depth--;
	return field;
}

/* EventSource.Write<T> wraps all its fields in one object without a name. */
static bool is_wrapper(const struct field *field)
{
	return field->type == FIELD_OBJECT && !field->next && view_is(field->key, "{\"\":");
}

static struct layout take_layout(struct parser parser, struct cursor *from)
{
	parser.arena = &parser.trace->kind_memory;

	const struct field *object = take_object(&parser, from);

	if (from->failed || parser.is_unreadable || !object->members)
		return (struct layout){ 0 };
	return (struct layout){ is_wrapper(object->members) ? object->members : object,
				parser.dialects, .is_whole = parser.encoding != V6_FIELDS };
}

void read_fields_before_v6(struct trace *trace, struct cursor from, struct event_kind *kind)
{
	kind->layout = take_layout((struct parser){ trace, .encoding = PLAIN_FIELDS }, &from);
	while (cursor_left(&from) > 0) {
		uint32_t size = take_u32(&from);
		uint64_t tag = take_uint(&from, 1);
		struct cursor value = cursor_over(take_bytes(&from, size));

		if (tag == TAG_OPCODE)
			kind->opcode = (uint8_t)take_uint(&value, 1);
		if (tag == TAG_FIELDS)
			kind->layout = take_layout(
				(struct parser){ trace, .encoding = TAGGED_FIELDS }, &value);
	}
}

struct layout take_fields_v6(struct trace *trace, struct cursor *from, struct view provider)
{
	/* The Universal providers declare one UTF-8 unit, and store a length and a whole string. */
	bool is_universal = view_starts_with(provider, UNIVERSAL_PREFIX);

	return take_layout(
		(struct parser){ trace, .encoding = V6_FIELDS, .units_are_strings = is_universal },
		from);
}
