/* tsv-table: align any table for a terminal, with readable units and colour. */
#include <unistd.h>

#include "cmd/tsv-table/grid.h"
#include "common/base/text.h"
#include "common/stream/result.h"
#include "common/stream/units.h"
#include "common/stream/verdict.h"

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
	.max_operands = CLI_ANY,
	.example = "tsv-diff base.tsv cand.tsv | tsv-table",
	.options = options,
	.emit_failure = emit_failure,
};

struct shown_column {
	size_t place;
	enum unit unit;
	bool is_verbatim, is_in_metric_unit, is_change, is_coloured;
};

struct table {
	struct tsv_reader *in;
	size_t status, metric, verdict, delta; /* each may be NOT_FOUND */
	ARRAY(struct shown_column) columns;
	struct grid *grid;
	bool is_brief; /* a comparison, with footnotes in place of some columns */
	struct intern notes;
	struct buf text;
};

static bool is_hidden(const struct table *table, size_t place)
{
	return table->is_brief && place >= table->status &&
	       view_is_one_of(header_name(&table->in->header, place),
			      "status message n_base n_cand zero margin_pct");
}

static void choose_columns(struct table *table)
{
	for (size_t i = 0; i < table->in->header.width; i++) {
		struct view name = header_name(&table->in->header, i);
		bool is_label = table->status != NOT_FOUND && i < table->status;
		bool is_figure = tally.comparisons && !is_label;
		struct shown_column column = {
			.place = i,
			.unit = is_figure && view_is(name, "pct") ? UNIT_PCT : unit_of(name),
			.is_verbatim = raw || is_label || is_identifier(name),
			.is_in_metric_unit = is_figure && view_is_one_of(name, "base cand delta"),
			.is_change =
				is_figure && view_is_one_of(name, "delta pct ci_lo_pct ci_hi_pct"),
			.is_coloured = i == table->status ||
				       (is_figure && view_is_one_of(name, "verdict pct")),
		};

		if (!is_hidden(table, i))
			ARRAY_PUSH(table->columns, column);
	}
}

/* A short or zero-led number without a unit may be a version or a name, as 3.10 and 007 are. */
static bool needs_no_help(struct view cell, struct number number)
{
	return number.is_integer ? cell.len <= 4 || cell.at[0] == '0' : cell.len <= 5;
}

static void put_cell(struct table *table, const struct shown_column *column, enum colour colour)
{
	struct view cell = tsv_cell(table->in, column->place);
	enum unit unit = column->is_in_metric_unit ? unit_of(tsv_cell(table->in, table->metric))
						   : column->unit;
	struct number number;
	bool is_number = parse_number(cell, &number);

	if (is_number && !column->is_verbatim &&
	    (unit != UNIT_NONE || column->is_change || !needs_no_help(cell, number))) {
		table->text.len = 0;
		(column->is_change ? add_readable_change : add_readable)(&table->text, number,
									 unit);
		cell = buf_view(&table->text);
	}
	grid_put(table->grid, cell, column->is_coloured ? colour : PLAIN,
		 !is_number && cell.len > 0);
}

static void put_footnotes(struct table *table)
{
	for (size_t i = 0; i < table->notes.count; i++) {
		table->text.len = 0;
		buf_printf(&table->text, "[%zu] %.*s", i + 1,
			   VIEW_ARGS(intern_key(&table->notes, i)));
		grid_put_line(table->grid, buf_view(&table->text), DIM);
	}
	intern_free(&table->notes);
}

/* What a comparison's message adds to its figures becomes a footnote, which rows share. */
static void put_note(struct table *table, enum verdict verdict)
{
	struct view note = tsv_cell(table->in, table->status + 1);

	if (verdict != VERDICT_FAILED && tsv_cell(table->in, table->delta).len > 0)
		note = comparison_caveat(note);
	table->text.len = 0;
	if (note.len > 0)
		buf_printf(&table->text, "[%zu]",
			   intern_add(&table->notes, utf8_first(note, LONGEST_NOTE)) + 1);
	grid_put(table->grid, buf_view(&table->text), DIM, true);
	if (table->notes.count == MAX_NOTES)
		put_footnotes(table);
}

static void put_row(struct table *table)
{
	enum status status = result_status(table->in, table->status);
	enum verdict verdict =
		tally.comparisons ? verdict_read(table->in, table->verdict) : VERDICT_COUNT;
	enum colour colour = status_is_bad(status) ? RED : status == STATUS_SKIP ? YELLOW : GREEN;

	if (status == STATUS_PASS && tally.comparisons && verdict != VERDICT_IMPROVEMENT)
		colour = verdict == VERDICT_SAME ? PLAIN : YELLOW;
	tally.count[status]++;
	for (size_t i = 0; i < table->columns.len; i++)
		put_cell(table, &table->columns.at[i], colour);
	if (table->is_brief)
		put_note(table, verdict);
}

static void put_rows(void *context)
{
	struct table *table = context;

	for (size_t i = 0; i < table->columns.len; i++)
		grid_put(table->grid, header_name(&table->in->header, table->columns.at[i].place),
			 BOLD, false);
	if (table->is_brief)
		grid_put(table->grid, VIEW("note"), BOLD, true);
	while (tsv_next(table->in))
		put_row(table);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	static struct table table;
	const char *failure;

	table.in = tsv_open(cli_files(operands, 0));
	table.status = header_find_status(&table.in->header);
	table.metric = tsv_find(table.in, "metric");
	table.verdict = tsv_find(table.in, "verdict");
	table.delta = tsv_find(table.in, "delta");
	tally.comparisons = is_comparison(&table.in->header);
	table.is_brief = tally.comparisons && !show_all;
	choose_columns(&table);
	table.grid = grid_new(table.columns.len + table.is_brief, widest,
			      colouring == COLOUR_AUTO ? wants_colour(STDOUT_FILENO)
						       : colouring == COLOUR_ALWAYS);

	failure = attempt(put_rows, &table);
	put_footnotes(&table);
	if (table.is_brief)
		grid_hide_empty_columns(table.grid);
	grid_flush(table.grid);
	if (failure) {
		emit_failure(failure);
		output_commit(&standard_output);
		die_again();
	}
	return table.status == NOT_FOUND ? cli_finish(EXIT_FINE) : tally_finish(&tally);
}
