#include "common/stream/payload.h"

#include "common/base/text.h"
#include "common/io/lines.h"

enum {
	ESCAPE_SIZE = 6, /* \uXXXX */
	HIGH_SURROGATE = 0xD800,
	LOW_SURROGATE = 0xDC00,
	SURROGATE_COUNT = 0x400,
};

static _Noreturn void refuse(const struct payload *payload, struct view name, const char *fault)
{
	die_at_line(payload->source, "payload: %.*s %s in %s", VIEW_ARGS(name), fault,
		    quoted(payload->text));
}

/* Moves to the field's value, if its key starts at that place. */
static bool enter_field(struct payload *payload, size_t at, struct view name)
{
	if (!payload_has_key_at(payload, at, name))
		return false;
	payload->next = at + name.len + KEY_PUNCTUATION;
	return true;
}

/* Moves to the field's value, if its key comes later in the text. */
static bool seek_ahead(struct payload *payload, struct view name)
{
	struct view text = payload->text;
	size_t at = payload_key_ahead(payload, name), tail = SCAN_WIDTH + name.len + 2;

	if (at == text.len) /* it may be in the last bytes, which make no whole block */
		at = MAX(payload->next, text.len - MIN(tail, text.len));
	for (; at < text.len; at++)
		if (enter_field(payload, at, name))
			return true;
	return false;
}

/* Gives the text from the field's value onwards. */
static bool seek(struct payload *payload, struct view name, struct view *rest)
{
	if (!enter_field(payload, payload->next + 1, name) && !seek_ahead(payload, name)) {
		payload->next = 0;
		if (!seek_ahead(payload, name))
			return false;
	}
	*rest = view_after(payload->text, payload->next);
	view_take(rest, " ");
	return true;
}

/* What lies between `open`, which must start the text, and the first `close`. */
static bool enclosed(struct view text, char open, char close, struct view *inside)
{
	if (text.len == 0 || text.at[0] != open)
		return false;

	const char *end = memchr(text.at + 1, close, text.len - 1);

	if (end)
		*inside = view_between(text.at + 1, end);
	return end != NULL;
}

/* Leaves `next` at the comma or brace that ends a plain value. Empty if there is neither. */
static struct view take_plain(struct payload *payload, struct view rest)
{
	size_t len = 0;

	while (len < rest.len && rest.at[len] != ',' && rest.at[len] != '}')
		len++;
	payload->next = (size_t)(rest.at + len - payload->text.at);
	return view_first(rest, len < rest.len ? len : 0);
}

static bool take_number(struct payload *payload, struct view rest, uint64_t *value)
{
	struct view hex;

	if (enclosed(rest, '"', '"', &hex))
		return view_starts_with(hex, "0x") && parse_hex(hex, value);
	return parse_uint(take_plain(payload, rest), value);
}

bool payload_find_uint(struct payload *payload, struct view name, uint64_t *value)
{
	struct view rest;

	if (!seek(payload, name, &rest))
		return false;
	if (!take_number(payload, rest, value))
		refuse(payload, name, "is not a whole number");
	return true;
}

bool payload_find_number(struct payload *payload, struct view name, struct number *value)
{
	struct view rest, word;

	if (!seek(payload, name, &rest) ||
	    (enclosed(rest, '"', '"', &word) && view_is_one_of(word, "NaN Infinity -Infinity")))
		return false;
	if (!parse_number(take_plain(payload, rest), value))
		refuse(payload, name, "is not a number");
	return true;
}

bool payload_find_string(struct payload *payload, struct view name, struct view *value)
{
	struct view rest;

	if (!seek(payload, name, &rest))
		return false;
	if (!enclosed(rest, '"', '"', value))
		refuse(payload, name, "is not a string");
	return true;
}

uint64_t payload_search_uint(struct payload *payload, struct view name)
{
	uint64_t value;

	if (!payload_find_uint(payload, name, &value))
		refuse(payload, name, "is missing");
	return value;
}

struct view payload_string(struct payload *payload, struct view name)
{
	struct view value;

	if (!payload_find_string(payload, name, &value))
		refuse(payload, name, "is missing");
	return value;
}

/* The UTF-16 unit of the escape that starts the text. */
static bool read_escape(struct view text, uint64_t *unit)
{
	return text.len >= ESCAPE_SIZE && view_take(&text, "\\u") &&
	       parse_hex(view_first(text, 4), unit);
}

/* Removes one escape, or the two of a surrogate pair. */
static bool take_escaped(struct view *text, uint32_t *character)
{
	uint64_t unit, low;

	if (!read_escape(*text, &unit))
		return false;
	*text = view_after(*text, ESCAPE_SIZE);
	*character = (uint32_t)unit;
	if (unit < HIGH_SURROGATE || unit >= LOW_SURROGATE + SURROGATE_COUNT)
		return true;

	*character = REPLACEMENT_CHARACTER;
	if (unit < LOW_SURROGATE && read_escape(*text, &low) &&
	    low - LOW_SURROGATE < SURROGATE_COUNT) {
		*text = view_after(*text, ESCAPE_SIZE);
		*character = (uint32_t)(0x10000 + (unit - HIGH_SURROGATE) * SURROGATE_COUNT +
					(low - LOW_SURROGATE));
	}
	return true;
}

bool payload_unescape(struct buf *to, struct view text)
{
	const char *escape;

	while ((escape = memchr(text.at, '\\', text.len))) {
		struct view plain = view_between(text.at, escape);
		uint32_t character;

		buf_add(to, plain);
		text = view_after(text, plain.len);
		if (!take_escaped(&text, &character))
			return false;
		buf_written(to, utf8_put(buf_room(to, 4), character));
	}
	buf_add(to, text);
	return true;
}

void payload_add_text(struct buf *to, struct payload *payload, struct view name)
{
	if (!payload_unescape(to, payload_string(payload, name)))
		refuse(payload, name, "has an escape other than \\uXXXX");
}

struct payload payload_list(struct payload *payload, struct view name)
{
	struct payload list = { .source = payload->source };
	struct view rest;

	if (!seek(payload, name, &rest))
		refuse(payload, name, "is missing");
	if (!enclosed(rest, '[', ']', &list.text))
		refuse(payload, name, "is not an array");
	return list;
}

bool payload_next_item(struct payload *list, struct payload *item)
{
	struct view rest = view_after(list->text, list->next);
	struct view fields;

	if (rest.len == 0)
		return false;
	view_take(&rest, ",");
	view_take(&rest, " ");
	if (!enclosed(rest, '{', '}', &fields))
		refuse(list, VIEW("an item"), "is not an object");
	*item = (struct payload){ view_first(rest, fields.len + 2), 0, list->source };
	list->next = (size_t)(item->text.at + item->text.len - list->text.at);
	return true;
}
