#include "common/io/lines.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/base/text.h"

enum { LONGEST_REPORT = 4000 };

void die_at_line(const struct input *in, const char *format, ...)
{
	char message[LONGEST_REPORT];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof message, format, arguments);
	va_end(arguments);
	die("%s:%" PRIu64 ": %s", in->name, in->line, message);
}

void relay_failure(const struct input *in, struct view line)
{
	if (!view_take(&line, FAILURE_MARK))
		return;
	view_split(&(struct view){ line.at, line.len }, '\n', &line);
	die_relaying(in->name, view_dup(utf8_first(view_trim(line), LONGEST_REPORT)));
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
		const char *end = rawmemchr(in->window.at + len, '\n'); /* the padding stops it */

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
