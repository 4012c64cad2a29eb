#include "common/base/text.h"

#include <stdio.h>

enum { ESC = 0x1B, BEL = 0x07, DEL = 0x7F, CONTROL_PICTURES = 0x2400, DEL_PICTURE = 0x2421 };

uint32_t utf8_take(struct view *text)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	struct view bytes = *text;
	uint32_t character = (unsigned char)bytes.at[0];
	size_t len = character >= 0xF0 ? 4 : character >= 0xE0 ? 3 : 2;

	*text = view_after(bytes, 1);
	if (character < 0x80)
		return character;
	if (character < 0xC0 || character > 0xF4 || len > bytes.len)
		return REPLACEMENT_CHARACTER;
	character &= 0x7FU >> len;
	for (size_t i = 1; i < len; i++) {
		if (!utf8_continues(bytes.at[i]))
			return REPLACEMENT_CHARACTER;
		character = character << 6 | ((unsigned char)bytes.at[i] & 0x3F);
	}
	if (character < least[len] || character > 0x10FFFF || character >> 11 == 0xD800 >> 11)
		return REPLACEMENT_CHARACTER;
	*text = view_after(bytes, len);
	return character;
}

char *utf8_put(char *to, uint32_t character)
{
	static const uint32_t lead[] = { 0, 0xC0, 0xE0, 0xF0 };
	int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);

	*to++ = (char)(lead[more] | character >> 6 * more);
	while (more-- > 0)
		*to++ = (char)(0x80 | (character >> 6 * more & 0x3F));
	return to;
}

struct view utf8_first(struct view text, size_t size)
{
	for (int i = 0; i < 3 && size > 0 && size < text.len && utf8_continues(text.at[size]); i++)
		size--;
	return view_first(text, size);
}

static size_t skip_range(struct view text, size_t i, int low, int high)
{
	while (i < text.len && text.at[i] >= low && text.at[i] <= high)
		i++;
	return i;
}

/* The length of the ECMA-48 sequence that starts the text, or 0 for a stray ESC. */
static size_t sequence_length(struct view text)
{
	size_t end = 2;

	if (view_starts_with(text, "\033]")) { /* a title or a link, up to BEL or ESC \ */
		while (end < text.len && (unsigned char)text.at[end] >= ' ')
			end++;
		if (view_starts_with(view_after(text, end), "\033\\"))
			return end + 2;
		return end < text.len && text.at[end] == BEL ? end + 1 : 0;
	}
	if (view_starts_with(text, "\033["))
		end = skip_range(text, end, ' ', '?');
	else if (!view_starts_with(text, "\033(")) /* tput sgr0 picks a character set */
		return 0;
	return skip_range(view_first(text, end + 1), end, '@', '~') > end ? end + 1 : 0;
}

static uint32_t printable(uint32_t character)
{
	if (character < ' ' && character != '\t' && character != '\n' && character != '\r')
		return CONTROL_PICTURES + character;
	if (character == DEL)
		return DEL_PICTURE;
	if ((character > DEL && character < 0xA0) || character == 0xFFFE || character == 0xFFFF)
		return REPLACEMENT_CHARACTER;
	return character;
}

void text_add_printable(struct buf *to, struct view text)
{
	while (text.len > 0) {
		size_t len = skip_range(text, 0, ' ', '~');

		buf_add(to, view_first(text, len));
		if (len == 0 && text.at[0] == ESC)
			len = sequence_length(text);
		if (len > 0)
			text = view_after(text, len);
		else
			buf_written(to, utf8_put(buf_room(to, 4), printable(utf8_take(&text))));
	}
}

char *json_put_character(char *to, uint32_t character, const char *also)
{
	if (character < ' ' || character == '"' || character == '\\' ||
	    (character >= DEL && character < 0xA0) || character == 0x2028 || character == 0x2029 ||
	    (*also && character < DEL && strchr(also, (int)character)))
		return to + sprintf(to, "\\u%04x", character);
	return utf8_put(to, character);
}

char *json_put_string(char *to, struct view text, const char *also)
{
	*to++ = '"';
	while (text.len > 0)
		to = json_put_character(to, utf8_take(&text), also);
	*to++ = '"';
	return to;
}

void json_add_string(struct buf *to, struct view text, const char *also)
{
	buf_written(to, json_put_string(buf_room(to, 6 * text.len + 2), text, also));
}

const char *quoted(struct view text)
{
	enum { SHOWN = 100, SLOTS = 4 };
	static _Thread_local char slots[SLOTS][SHOWN + 16];
	static _Thread_local unsigned turn;
	char *start = slots[turn++ % SLOTS], *to = start;

	*to++ = '"';
	while (text.len > 0 && to - start <= SHOWN) {
		unsigned char first = (unsigned char)text.at[0];
		uint32_t character = printable(utf8_take(&text));

		if (character == '\t' || character == '\n' || character == '\r')
			to = stpcpy(to, first == '\t' ? "\\t" : first == '\n' ? "\\n" : "\\r");
		else if (character == REPLACEMENT_CHARACTER || first < ' ')
			to += snprintf(to, 5, "\\x%02x", first);
		else
			to = utf8_put(to, character);
	}
	stpcpy(to, text.len > 0 ? "...\"" : "\"");
	return start;
}

struct view short_hash(struct view text)
{
	for (size_t i = 0; i < text.len; i++)
		if (!text.at[i] || !strchr("0123456789abcdef", text.at[i]))
			return text;
	return text.len >= 40 ? view_first(text, 12) : text;
}
