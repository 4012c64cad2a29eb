/* tsv-table: align any table for a terminal, with readable units and colour. */
#include <unistd.h>

#include "common/base/text.h"
#include "common/compare/comparison.h"
#include "common/report/terminal.h"

enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };
enum { MAX_NOTES = 999, LONGEST_NOTE = 2000 };

static bool show_all, raw;
static uint64_t widest = 60;
static int colouring;
static struct tally tally;

static const struct cli_option options[] = {
	{ "all", 0, NULL, "show every column of a comparison", CLI_FLAG(&show_all) },
	{ "raw", 0, NULL, "leave numbers as they are", CLI_FLAG(&raw) },
	{ "cell-width", 0, "N", "cut cells wider than this (default 60)",
	  CLI_COUNT(&widest, 2, 100000) },
	{ "color", 0, "WHEN", "auto (on a terminal), always or never",
	  CLI_CHOICE(&colouring, "auto always never") },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

/* On a terminal, stderr has shown it already. */
static void emit_failure(const char *report)
{
	if (!isatty(STDOUT_FILENO))
		buf_printf(&standard_output.buf, "error: %s\n", report);
}

static const struct cli_program program = {
	.name = "tsv-table",
	.summary = "align any table for a terminal, with readable units and colour",
	.operands = "[FILE...]",
	.example = "tsv-diff base.tsv cand.tsv | tsv-table",
	.options = options,
	.emit_failure = emit_failure,
};

struct shown_column {
	size_t place;
	struct view name;
	enum unit unit;
	bool is_verbatim, is_in_metric_unit, is_change, is_coloured, is_stack;
};

struct display {
	struct tsv_reader *in;
	size_t status, traits; /* each may be NOT_FOUND */
	struct comparison_columns change;
	struct comparison row; /* the current one, of a comparison */
	ARRAY(struct shown_column) columns;
	struct grid *grid;
	bool is_brief; /* a comparison, with footnotes in place of some columns */
	struct intern notes;
	struct buf text;
};

static bool is_hidden(const struct display *display, size_t place)
{
	if (place == display->traits)
		return !show_all && !raw;
	return display->is_brief && place >= display->status &&
	       view_is_one_of(header_name(&display->in->header, place),
			      "status message n_base n_cand zero margin_pct note pairs");
}

static void choose_columns(struct display *display)
{
	const struct header *header = &display->in->header;
	const struct comparison_columns *at = &display->change;

	for (size_t i = 0; i < header->width; i++) {
		struct view name = header_name(header, i);
		enum role role = schema_role(header, i, VIEW(""), (struct survey){ 0 });
		struct shown_column column = {
			.place = i,
			.name = name,
			.unit = unit_of(name),
			.is_verbatim = raw || role != ROLE_METRIC,
			.is_coloured = i == display->status,
			.is_stack = view_is_one_of(name, "stack modules"),
		};

		if (tally.comparisons) {
			column.is_in_metric_unit = i == at->base || i == at->cand || i == at->delta;
			column.is_change =
				i == at->delta || i == at->pct || i == at->ci_lo || i == at->ci_hi;
			column.is_coloured |= i == at->verdict || i == at->pct;
		}
		if (!is_hidden(display, i))
			ARRAY_PUSH(display->columns, column);
	}
}

static enum unit unit_in_row(const struct display *display, const struct shown_column *column)
{
	struct view stated = tsv_cell(display->in, display->traits);

	if (column->is_in_metric_unit)
		return display->row.traits.unit;
	return stated.len > 0 ? schema_traits(column->name, stated).unit : column->unit;
}

/* A short number without a unit may be a version or a year, as 3.10 and 2024 are. */
static bool needs_no_help(struct view cell, struct number number)
{
	return cell.len <= (number.is_integer ? 4 : 5);
}

static void put_cell(struct display *display, const struct shown_column *column, enum colour colour)
{
	struct view cell = tsv_cell(display->in, column->place);
	enum unit unit = unit_in_row(display, column);
	struct number number;
	bool is_number = parse_number(cell, &number);
	enum cell_kind kind = column->is_stack ? CELL_STACK : CELL_WORDS;

	if (is_number && !column->is_verbatim &&
	    (unit != UNIT_NONE || column->is_change || !needs_no_help(cell, number))) {
		display->text.len = 0;
		if (column->is_change)
			add_readable_change(&display->text, number, unit);
		else
			add_readable_cell(&display->text, cell, unit);
		cell = buf_view(&display->text);
	}
	grid_put(display->grid, cell, column->is_coloured ? colour : PLAIN,
		 is_number || cell.len == 0 ? CELL_FIGURE : kind);
}

static void put_footnotes(struct display *display)
{
	for (size_t i = 0; i < display->notes.count; i++) {
		buf_format(&display->text, "[%zu] %.*s", i + 1,
			   VIEW_ARGS(intern_key(&display->notes, i)));
		grid_put_line(display->grid, buf_view(&display->text), DIM);
	}
	intern_free(&display->notes);
}

/* A comparison's note becomes a footnote, which rows share. */
static void put_note(struct display *display)
{
	struct view note = display->row.note;

	display->text.len = 0;
	if (note.len > 0)
		buf_printf(&display->text, "[%zu]",
			   intern_add(&display->notes, utf8_first(note, LONGEST_NOTE)) + 1);
	grid_put(display->grid, buf_view(&display->text), DIM, CELL_WORDS);
	if (display->notes.count == MAX_NOTES)
		put_footnotes(display);
}

static void put_row(struct display *display)
{
	enum status status = result_status(display->in, display->status);
	enum colour colour = status_is_bad(status) ? RED : status == STATUS_SKIP ? YELLOW : GREEN;

	if (tally.comparisons)
		display->row = comparison_read(display->in, &display->change);
	if (status == STATUS_PASS && tally.comparisons &&
	    display->row.figures.verdict != VERDICT_IMPROVEMENT)
		colour = display->row.figures.verdict == VERDICT_SAME ? PLAIN : YELLOW;
	if (status == STATUS_PASS && result_find_message(display->in, display->status) == NOT_FOUND)
		colour = PLAIN;
	tally.count[status]++;
	for (size_t i = 0; i < display->columns.len; i++)
		put_cell(display, &display->columns.at[i], colour);
	if (display->is_brief)
		put_note(display);
}

static void put_rows(void *context)
{
	struct display *display = context;

	FOR_EACH (column, display->columns)
		grid_put(display->grid, header_name(&display->in->header, column->place), BOLD,
			 CELL_FIGURE);
	if (display->is_brief)
		grid_put(display->grid, VIEW("note"), BOLD, CELL_WORDS);
	while (tsv_next(display->in))
		put_row(display);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	static struct display display;
	const char *failure;

	display.in = tsv_open(cli_files(operands, 0));
	display.status = result_find_status(display.in);
	display.traits = schema_find_traits(&display.in->header);
	tally.comparisons = is_comparison(&display.in->header);
	if (tally.comparisons)
		display.change = comparison_find(&display.in->header);
	display.is_brief = tally.comparisons && !show_all;
	choose_columns(&display);
	display.grid = grid_new(display.columns.len + display.is_brief, widest,
				colouring == COLOUR_AUTO ? wants_colour(STDOUT_FILENO)
							 : colouring == COLOUR_ALWAYS);

	failure = attempt(put_rows, &display);
	put_footnotes(&display);
	if (display.is_brief)
		grid_hide_empty_columns(display.grid);
	grid_flush(display.grid);
	if (failure) {
		emit_failure(failure);
		output_commit(&standard_output);
		die_again();
	}
	if (header_find_status(&display.in->header) == NOT_FOUND && tally_bad(&tally) == 0)
		return cli_finish(EXIT_FINE);
	return tally_finish(&tally);
}
