/* Text from an input, as people save it. Views are good until the next read. */
#pragma once

#include "common/io/input.h"

/* Skips a UTF-8 byte-order mark and refuses UTF-16. read_line and read_text call it. */
void start_text(struct input *in);

/*
 * The next line without LF or CRLF; false at the end. Dies on a line above INPUT_MAX_LINE, and
 * passes on a failure line.
 */
bool read_line(struct input *in, struct view *line);

/* All that remains. Dies above `limit` bytes, and passes on a failure line. */
struct view read_text(struct input *in, size_t limit);

/* Brings a line or more into the window, and returns the bytes of all that are whole. */
size_t whole_lines(struct input *in);

/* Hands `len` bytes of lines to `piece`, which then counts lines as `in` would have. False for 0.
 */
bool take_lines(struct input *in, size_t len, struct input *piece);

/* Dies with "FILE:LINE: message". */
_Noreturn void die_at_line(const struct input *in, const char *format, ...) PRINTF_LIKE(2);

/* The first half of read_line: brings a whole line into the window, and returns its length. */
size_t peek_line(struct input *in);

/* The second half: counts and skips a line of that length, and returns it without its end. */
static inline struct view take_line(struct input *in, size_t len)
{
	struct view line = { in->window.at, len };

	input_skip(in, MIN(len + 1, in->window.len));
	in->line++;
	if (len > 0 && line.at[len - 1] == '\r')
		line.len--;
	return line;
}
