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

static size_t count_line_feeds(struct view text)
{
	enum { RUN = 224 }; /* so that a byte holds the count, and the compiler can use vectors */
	size_t count = 0;

	for (; text.len >= RUN; text = view_after(text, RUN)) {
		unsigned char in_run = 0;

		for (size_t i = 0; i < RUN; i++)
			in_run = (unsigned char)(in_run + (text.at[i] == '\n'));
		count += in_run;
	}
	for (size_t i = 0; i < text.len; i++)
		count += text.at[i] == '\n';
	return count;
}

static size_t whole_records(struct view window, size_t (*cut)(struct view lines))
{
	const char *last = memrchr(window.at, '\n', window.len);
	struct view lines = view_between(window.at, last ? last + 1 : window.at);

	return cut && lines.len > 0 ? cut(lines) : lines.len;
}

bool take_lines(struct input *in, struct input *piece, size_t (*cut)(struct view lines))
{
	size_t len;

	if (in->line == 0)
		start_text(in);
	peek_line(in);
	/* In a file each try doubles the window, so that a long record is not searched too often.
	 */
	while ((len = whole_records(in->window, cut)) == 0) {
		size_t before = in->window.len;

		if (before > INPUT_MAX_LINE)
			die_at_line(in, "the record is longer than the limit of %d MiB",
				    INPUT_MAX_LINE >> 20);
		if (input_peek(in, in->file_size > 0 ? 2 * before : before + 1).len == before) {
			len = before;
			break;
		}
	}
	piece->line = in->line;
	input_hand_over(in, len, piece);
	in->line += count_line_feeds(piece->window);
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
