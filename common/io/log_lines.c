#include "common/io/log_lines.h"

#include "common/base/text.h"
#include "common/io/lines.h"

/* Finds the length of the window's first line, and whether it is all printable ASCII. */
static size_t measure_line(struct input *in, bool *is_plain)
{
	size_t len = 0;

	*is_plain = true;
	do {
		for (; len < in->window.len; len++) {
			char byte = in->window.at[len];

			if (byte >= ' ' && byte <= '~')
				continue;
			if (byte == '\n' || byte == '\r')
				return len;
			*is_plain &= byte == '\t';
		}
		if (len > INPUT_MAX_LINE)
			die_at_line(in, "the line is longer than %d MiB", INPUT_MAX_LINE >> 20);
	} while (input_fill(in));
	return len;
}

bool log_next_line(struct log_lines *lines, struct view *line)
{
	struct input *in = lines->input;
	bool is_plain;

	if (input_offset(in) + lines->taken == 0) {
		start_text(in);
	} else if (lines->taken > 0) {
		bool ends_in_cr = in->window.at[lines->taken - 1] == '\r';

		input_skip(in, lines->taken);
		if (ends_in_cr && view_starts_with(input_peek(in, 1), "\n"))
			input_skip(in, 1);
	}
	lines->taken = 0;
	if (input_peek(in, 1).len == 0)
		return false;

	in->line++;
	line->len = measure_line(in, &is_plain);
	line->at = in->window.at;
	lines->taken = MIN(line->len + 1, in->window.len);
	relay_failure(in, *line);
	if (!is_plain) {
		lines->clean.len = 0;
		text_add_printable(&lines->clean, *line);
		*line = buf_view(&lines->clean);
	}
	return true;
}
