/*
 * Fields of an event's payload, found in place and without allocating. This is not a JSON parser:
 * it relies on strings having only \uXXXX escapes, so that "NAME": can be nothing but a key.
 * Asking for fields in their stored order reads the text once.
 */
#pragma once

#include <stdint.h>

#include "common/base/number.h"
#include "common/base/scan.h"
#include "common/io/input.h"

/* A view of one object, good until the next event. Bad values die with the input's line. */
struct payload {
	struct view text;
	size_t next; /* where the next search starts */
	const struct input *source;
};

/* Each returns false if the field is absent. A number may also be a string such as "0x7f10". */
bool payload_find_uint(struct payload *payload, struct view name, uint64_t *value);

/* For signed and real values. NaN and the infinities, which are strings, count as absent. */
bool payload_find_number(struct payload *payload, struct view name, struct number *value);

/* The string is still escaped, which suits comparing it with a plain word. */
bool payload_find_string(struct payload *payload, struct view name, struct view *value);

/* These die if the field is absent. payload_uint, below, is the faster form of the first. */
uint64_t payload_search_uint(struct payload *payload, struct view name);
struct view payload_string(struct payload *payload, struct view name);

/* Adds what stands between a string's quotes as UTF-8. False at an escape other than \uXXXX. */
bool payload_unescape(struct buf *to, struct view text);

/* Adds a string field's text as UTF-8. */
void payload_add_text(struct buf *to, struct payload *payload, struct view name);

/*
 * For an array of objects that hold only numbers:
 *     struct payload list = payload_list(payload, VIEW("Values")), item;
 *     while (payload_next_item(&list, &item))
 */
struct payload payload_list(struct payload *payload, struct view name);
bool payload_next_item(struct payload *list, struct payload *item);

enum { KEY_PUNCTUATION = 3 };

/* Whether "NAME": starts at that place. */
ALWAYS_INLINE bool payload_has_key_at(const struct payload *payload, size_t at, struct view name)
{
	const char *text = payload->text.at;
	size_t colon = at + name.len + 2;

	return colon < payload->text.len && text[colon] == ':' && text[colon - 1] == '"' &&
	       text[at] == '"' && bytes_match(text + at + 1, name);
}

/* Where the field's key starts, if that is in a whole block after `next`; otherwise past the end.
 */
ALWAYS_INLINE size_t payload_key_ahead(const struct payload *payload, struct view name)
{
	struct view text = payload->text;
	size_t colon = name.len + 2;

	for (size_t at = payload->next; at + colon + SCAN_WIDTH <= text.len; at += SCAN_WIDTH) {
		uint32_t keys = scan_for(text.at + at, '"') & scan_for(text.at + at + colon, ':');

		for (; keys; keys &= keys - 1)
			if (payload_has_key_at(payload, at + (size_t)__builtin_ctz(keys), name))
				return at + (size_t)__builtin_ctz(keys);
	}
	return text.len;
}

/* Takes a plain number that starts at that place. */
ALWAYS_INLINE bool payload_take_plain_uint(struct payload *payload, size_t at, uint64_t *value)
{
	const char *start = payload->text.at + at, *end = payload->text.at + payload->text.len;
	uint64_t sum = 0;
	const char *stop = take_digits(start, end, &sum);

	if (stop == start || stop - start > SAFE_DIGITS || stop == end ||
	    (*stop != ',' && *stop != '}'))
		return false;
	*value = sum;
	payload->next = (size_t)(stop - payload->text.at);
	return true;
}

/* Inlined, so that the usual case, a plain number in a later field, takes no call. */
ALWAYS_INLINE uint64_t payload_uint(struct payload *payload, struct view name)
{
	size_t key = payload->next + 1;
	uint64_t value;

	if (payload_has_key_at(payload, key, name) &&
	    payload_take_plain_uint(payload, key + name.len + KEY_PUNCTUATION, &value))
		return value;
	key = payload_key_ahead(payload, name);
	if (key < payload->text.len &&
	    payload_take_plain_uint(payload, key + name.len + KEY_PUNCTUATION, &value))
		return value;
	return payload_search_uint(payload, name);
}
