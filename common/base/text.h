/* Making any bytes fit to show: in a message, on a terminal or in a report. */
#pragma once

#include <stdint.h>

#include "common/base/buf.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* Whether the byte is inside a character, and not its first. */
static inline bool utf8_continues(char byte)
{
	return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Removes and returns the first character of non-empty text. A bad byte gives U+FFFD. */
uint32_t utf8_take(struct view *text);

/* Writes up to four bytes and returns their end. */
char *utf8_put(char *to, uint32_t character);

/* At most the first `size` bytes, not ending inside a character. */
struct view utf8_first(struct view text, size_t size);

/*
 * Adds the text as valid UTF-8 that XML allows: escape sequences go, controls other than tab, LF
 * and CR become their pictures (U+2400...), and bad bytes become U+FFFD. Markup is not escaped.
 */
void text_add_printable(struct buf *to, struct view text);

/*
 * JSON strings with no escapes but \uXXXX, which TSV leaves alone. Those stand for whatever a
 * terminal or a splitter of lines might act on, and for the ASCII in `also`, such as "<>&" within
 * HTML. A bad byte gives U+FFFD. A character takes up to six bytes.
 */
char *json_put_character(char *to, uint32_t character, const char *also);
char *json_put_string(char *to, struct view text, const char *also);
void json_add_string(struct buf *to, struct view text, const char *also);

/* The first 12 digits of a full hash of git's. Any other text stays whole. */
struct view short_hash(struct view text);

/* For messages: in quotes, on one line, cut if long. The last four results stay good. */
const char *quoted(struct view text);
