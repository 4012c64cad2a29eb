#include "common/io/lines.h"

#include <inttypes.h>

void die_at_line(const struct input *in, const char *format, ...)
{
	char message[MESSAGE_SIZE];

	FORMAT_ARGUMENTS(message, format);
	die("%s:%" PRIu64 ": %s", in->name, in->line, message);
}

void start_text(struct input *in)
{
	struct view start = input_peek(in, 1);

	if (start.len == 0 || (unsigned char)start.at[0] < 0xEF)
		return;
	start = input_peek(in, 3);
	if (view_starts_with(start, "\xFF\xFE") || view_starts_with(start, "\xFE\xFF"))
		die("%s:1: the text is UTF-16; convert it with iconv -f UTF-16 -t UTF-8", in->name);
	if (view_starts_with(start, "\xEF\xBB\xBF"))
		input_skip(in, 3);
}

size_t peek_line(struct input *in)
{
	size_t len = 0;

	for (;;) {
		const char *end = memchr(in->window.at + len, '\n',
					 in->window.len - len + 1); /* or padding */

		len = (size_t)(end - in->window.at);
		if (len > INPUT_MAX_LINE) {
			in->line++;
			die_at_line(in, "the line is longer than the limit of %d MiB",
				    INPUT_MAX_LINE >> 20);
		}
		if (len < in->window.len || !input_fill(in))
			return len;
	}
}

bool read_line(struct input *in, struct view *line)
{
	size_t len;

	if (in->line == 0)
		start_text(in);
	len = peek_line(in);
	if (in->window.len == 0)
		return false;
	*line = take_line(in, len);
	if (line->at[0] == FAILURE_MARK[0])
		relay_failure(in, *line);
	return true;
}

size_t whole_lines(struct input *in)
{
	const char *last;

	peek_line(in);
	last = memrchr(in->window.at, '\n', in->window.len);
	return last ? (size_t)(last + 1 - in->window.at) : in->window.len;
}

bool take_lines(struct input *in, size_t len, struct input *piece)
{
	piece->line = in->line;
	input_hand_over(in, len, piece);
	in->line += view_count(piece->window, '\n');
	return len > 0;
}

struct view read_text(struct input *in, size_t limit)
{
	struct view text;
	const char *failure;

	if (input_offset(in) == 0)
		start_text(in);
	text = input_peek(in, limit + 1);
	if (text.len > limit)
		die("%s: the text is larger than the limit of %g MiB", in->name,
		    (double)limit / (1 << 20));
	relay_failure(in, text);
	failure = view_find(text, "\n" FAILURE_MARK);
	if (failure)
		relay_failure(in, view_between(failure + 1, text.at + text.len));
	input_skip(in, text.len);
	return text;
}
