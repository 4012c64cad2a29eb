/* Columns by name and cells as numbers, with the messages for when they are not. */
#include "common/pipe/tsv_reader.h"

#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/pipe/tsv_head.h"

enum { LONGEST_LIST = 1500 };

size_t tsv_require(const struct tsv_reader *in, const char *name)
{
	size_t column = tsv_find(in, name);
	struct buf names = { 0 };

	if (column != NOT_FOUND)
		return column;
	/* A program that failed just after its header is the likelier cause. */
	relay_failure(in->input, in->input->window);
	for (size_t i = 0; i < in->header.width && names.len <= LONGEST_LIST; i++)
		text_add_printable(buf_separate(&names, ", "), header_name(&in->header, i));
	die_at_line(in->input, "no column %s; the columns are: %.*s%s%s", quoted(view_of(name)),
		    VIEW_ARGS(utf8_first(buf_view(&names), LONGEST_LIST)),
		    names.len > LONGEST_LIST ? "..." : "", tsv_title_hint(&in->header));
}

struct view *tsv_keep_cells(const struct tsv_reader *in, size_t count, struct arena *arena)
{
	struct view *cells = arena_allocate(arena, count * sizeof *cells);

	for (size_t column = 0; column < count; column++)
		cells[column] = arena_copy(arena, in->cells[column]);
	return cells;
}

void tsv_die_at(const struct tsv_reader *in, size_t column, const char *format, ...)
{
	char message[2048];

	FORMAT_ARGUMENTS(message, format);
	die_at_line(in->input, "%.200s: %s", header_name(&in->header, column).at, message);
}

/* For a cell that did not parse: false if it is empty, and otherwise the end. */
static bool empty_or_die(const struct tsv_reader *in, size_t column, const char *expected)
{
	struct view cell = tsv_cell(in, column);

	if (view_trim(cell).len > 0)
		tsv_die_at(in, column, "%s is not %s%s", quoted(cell), expected,
			   view_find(cell, ",") ? COMMA_HINT : "");
	return false;
}

bool tsv_number(const struct tsv_reader *in, size_t column, struct number *value)
{
	return parse_number(tsv_cell(in, column), value) || empty_or_die(in, column, "a number");
}

bool tsv_real(const struct tsv_reader *in, size_t column, double *value)
{
	return parse_real(tsv_cell(in, column), value) || empty_or_die(in, column, "a number");
}

bool tsv_uint(const struct tsv_reader *in, size_t column, uint64_t *value)
{
	struct view cell = tsv_cell(in, column);

	return parse_uint(cell, value) || parse_uint(view_trim(cell), value) ||
	       empty_or_die(in, column, "a whole number");
}

double tsv_real_named(const struct tsv_reader *in, const char *name)
{
	double value = 0;

	tsv_real(in, tsv_require(in, name), &value);
	return value;
}
