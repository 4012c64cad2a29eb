/* The TSV reader and the parsers of its cells. What is read must survive being written. */
#include "common/base/text.h"
#include "common/stream/result.h"
#include "tests/fuzz/harness.h"

static void check_cell(struct view cell)
{
	struct buf escaped = { 0 }, text = { 0 };
	char digits[NUMBER_ROOM];
	struct number number, again;

	tsv_escape(&escaped, cell);
	tsv_unescape(&text, buf_view(&escaped));
	if (!view_equal(buf_view(&text), cell))
		abort();
	if (parse_number(cell, &number)) {
		struct view written = view_between(digits, format_number(digits, number));

		if (number.is_integer &&
		    (!parse_number(written, &again) || again.integer != number.integer))
			abort();
	}
	text_add_printable(&text, cell);
	text_add_printable(&text, view_of(quoted(cell)));
	buf_free(&escaped);
	buf_free(&text);
}

void fuzz_one(struct input *in)
{
	struct tsv_reader *reader = tsv_open_input(in);
	struct tsv_writer out = tsv_stdout(&reader->header);
	size_t status = header_find_status(&reader->header);

	while (tsv_next(reader)) {
		for (size_t i = 0; i < reader->header.width; i++)
			check_cell(tsv_cell(reader, i));
		result_status(reader, status);
		tsv_write_line(&out, tsv_line(reader));
	}
	tsv_close(reader);
}
