#include "common/io/csv_reader.h"

#include <ctype.h>

#include "common/base/text.h"
#include "common/io/csv_layout.h"
#include "common/io/lines.h"

enum { MOST_NAMES_LISTED = 30 };

/* Consumes Excel's first line `sep=;` and returns its separator, or returns 0. */
static char take_separator_line(struct input *in)
{
	struct view rest = input_peek(in, strlen("sep=;\r\n"));
	char separator;

	if (!view_take(&rest, "sep=") || rest.len == 0)
		return 0;
	separator = rest.at[0];
	rest = view_after(rest, 1);
	if (!view_take(&rest, "\r\n") && !view_take(&rest, "\n") && !view_take(&rest, "\r"))
		return 0;
	input_skip(in, in->window.len - rest.len);
	in->line++;
	return separator;
}

static void refuse_other_formats(struct input *in)
{
	struct view start = view_first(input_peek(in, 8), 8);

	if (view_starts_with(start, "PK\3\4") || view_starts_with(start, "\xD0\xCF\x11\xE0"))
		die("%s: this is a workbook or an archive, not CSV; save the sheet as CSV",
		    in->name);
	if (view_starts_with(start, "{\"") || view_starts_with(start, "[{"))
		die("%s: this is JSON, not CSV", in->name);
}

static bool next_record(struct csv_records *records)
{
	struct input *in = records->input;
	bool is_record = csv_records_next(records);
	struct view line = { in->window.at, 0 };

	switch (records->fault) {
	case CSV_FAILURE_LINE:
		if (!records->goes_on)
			peek_line(in);
		relay_failure(in, in->window);
		break;
	case CSV_TEXT_AFTER_QUOTE:
		line.len = strcspn(line.at, "\r\n");
		die_at_line(in, "%s follows a closing quote; inside quotes, write a quote twice",
			    quoted(view_trim(line)));
	case CSV_OPEN_QUOTE:
		die_at_line(in, "a quote is never closed; was the file cut short?");
	case CSV_LONG_ROW:
		die_at_line(in, "a row is longer than %d MiB, or a quote is never closed",
			    INPUT_MAX_LINE >> 20);
	case CSV_FINE:
		break;
	}
	if (records->width > CSV_MAX_COLUMNS)
		die_at_line(in, "more than %d columns", CSV_MAX_COLUMNS);
	return is_record;
}

/* Columns at the end without a name or a value come from a separator at the end of each line. */
static void take_header(struct csv_reader *csv, size_t filled_width)
{
	const struct view *cells = csv->records.cells.at;

	csv->width = csv->records.cells.len;
	while (csv->width > MAX(filled_width, 1) && view_trim(cells[csv->width - 1]).len == 0)
		csv->width--;
	csv->least_width = csv->width;
	csv->names = arena_allocate(&csv->arena, csv->width * sizeof *csv->names);
	for (size_t i = 0; i < csv->width; i++) {
		if (memchr(cells[i].at, '\0', cells[i].len))
			die_at_line(csv->input,
				    "the header has NUL bytes: this is binary, or "
				    "UTF-16, which csv-to-tsv --encoding UTF-16LE reads");
		csv->names[i] = arena_copy(&csv->arena, view_trim(cells[i]));
	}
}

struct csv_reader *csv_open(struct input *in, struct csv_options options)
{
	struct csv_reader *csv = allocate(1, sizeof *csv);
	struct csv_layout layout;
	char declared;

	start_text(in);
	refuse_other_formats(in);
	declared = take_separator_line(in);
	if (!options.separator)
		options.separator = declared;
	layout = csv_find_layout(in, options.separator, !options.header_first);

	csv->input = in;
	csv->separator = layout.separator;
	csv->trims = layout.spaced;
	csv_records_start(&csv->records, in, csv->separator, csv->trims);
	csv->records.is_above_rows = true;
	for (size_t row = 0; row <= layout.title_rows; row++)
		if (!next_record(&csv->records))
			die("%s: no header line: the file is empty", in->name);
	csv->records.is_above_rows = false;
	if (layout.title_rows > 0)
		warning("%s:%ju: taking this line as the header, and what is above it as a title",
			in->name, (uintmax_t)in->line);
	take_header(csv, layout.width);
	return csv;
}

void csv_close(struct csv_reader *csv)
{
	csv_records_free(&csv->records);
	arena_free(&csv->arena);
	free(csv);
}

/* Whether the cells could be the two halves of a number such as -1.204,5 or 12,5 ms. */
static bool are_halves(struct view left, struct view right)
{
	double whole;

	return parse_real(left, &whole) && right.len > 0 && isdigit((unsigned char)right.at[0]);
}

static _Noreturn void refuse_width(const struct csv_reader *csv, size_t width)
{
	const struct view *cells = csv->records.cells.at;
	const char *hint =
		csv->has_rows ? "" : "; if that is a title, use csv-to-tsv --header-line";
	size_t halves = 0;

	for (size_t i = 1; i < width; i++) {
		if (are_halves(cells[i - 1], cells[i])) {
			halves++;
			i++;
		}
	}
	if (csv->separator == ',' && width > csv->width && width - halves <= csv->width)
		hint = "; if its numbers have decimal commas, save the file with semicolons or "
		       "with quotes around them";
	die_at_line(csv->input,
		    "the row that starts with %s has %zu cell%s, but the header has %zu%s",
		    quoted(cells[0]), width, width == 1 ? "" : "s", csv->width, hint);
}

bool csv_next(struct csv_reader *csv)
{
	const struct view *cells;
	size_t width;

	if (!next_record(&csv->records))
		return false;
	cells = csv->records.cells.at;
	width = csv->records.cells.len;
	while (width > csv->width && view_trim(cells[width - 1]).len == 0)
		width--;
	if (width < csv->least_width || width > csv->width)
		refuse_width(csv, width);
	csv->has_rows = true;
	for (; width < csv->width; width++)
		ARRAY_PUSH(csv->records.cells, VIEW(""));
	return true;
}

static bool is_filler(struct view name)
{
	return view_starts_with(name, " ") || view_starts_with(name, "_");
}

bool csv_same_name(struct view a, struct view b)
{
	for (;; a = view_after(a, 1), b = view_after(b, 1)) {
		while (is_filler(a))
			a = view_after(a, 1);
		while (is_filler(b))
			b = view_after(b, 1);
		if (a.len == 0 || !view_equal_nocase(view_first(a, 1), view_first(b, 1)))
			return a.len == 0 && b.len == 0;
	}
}

size_t csv_find(const struct csv_reader *csv, const char *name)
{
	for (size_t i = 0; i < csv->width; i++)
		if (csv_same_name(csv->names[i], view_of(name)))
			return i;
	return NOT_FOUND;
}

size_t csv_require(const struct csv_reader *csv, const char *name)
{
	size_t column = csv_find(csv, name);
	struct buf names = { 0 };

	if (column != NOT_FOUND)
		return column;
	for (size_t i = 0; i < MIN(csv->width, MOST_NAMES_LISTED); i++)
		buf_add_str(buf_separate(&names, ", "), quoted(csv->names[i]));
	die_at_line(csv->input, "no column \"%s\"; the columns are %s%s", name, buf_str(&names),
		    csv->width > MOST_NAMES_LISTED ? "..." : "");
}

struct view csv_text(const struct csv_reader *csv, size_t column)
{
	return column == NOT_FOUND ? VIEW("") : view_trim(csv->records.cells.at[column]);
}

struct number csv_number(const struct csv_reader *csv, size_t column)
{
	struct number value;

	if (!parse_number(csv->records.cells.at[column], &value))
		csv_refuse(csv, column, "a number");
	return value;
}

void csv_refuse(const struct csv_reader *csv, size_t column, const char *expected)
{
	die_at_line(csv->input, "%s: %s is not %s", csv->names[column].at,
		    quoted(csv_text(csv, column)), expected);
}
