/* summary-emit: say in a few lines what a comparison has found. */
#include "common/report/answers.h"
#include "common/report/terminal.h"

enum { COLUMNS = 6, WIDEST_CELL = 200, MOST_UNCHANGED = 20, MOST_UNCOUNTED = 5, STDERR_LINES = 5 };

static const char *base_name;
static struct answer_files answers;
static struct tally tally;

static const struct cli_option options[] = {
	ANSWER_OPTIONS(answers),
	{ "base", 0, "TEXT", "say what the base is", CLI_TEXT(&base_name) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "summary-emit",
	.summary = "say in a few lines what a comparison has found",
	.operands = "[FILE...]",
	.example = "job-matrix suite.yaml | job-gate | summary-emit",
	.options = options,
};

static const enum colour colours[] = {
	[TONE_PLAIN] = PLAIN, [TONE_GOOD] = GREEN, [TONE_UNSURE] = YELLOW, [TONE_BAD] = RED
};

struct summary {
	struct report report;
	struct grid *grid;
	struct buf text;
};

static void put_text(struct summary *summary, enum colour colour, enum cell_kind kind)
{
	grid_put(summary->grid, buf_view(&summary->text), colour, kind);
	summary->text.len = 0;
}

static void put_line(struct summary *summary, const char *word, struct view text,
		     enum colour colour)
{
	if (text.len == 0)
		return;
	buf_printf(&summary->text, "  %-8s%.*s", word, VIEW_ARGS(text));
	grid_put_line(summary->grid, buf_view(&summary->text), colour);
	summary->text.len = 0;
}

static void add_change(struct buf *to, const struct report *report, const struct entry *entry)
{
	struct number low = entry_number(report, entry, report->change.ci_lo);
	struct number high = entry_number(report, entry, report->change.ci_hi);

	buf_add_str(to, readable_change(entry_number(report, entry, report->change.pct).real));
	if (to->len == 0 || !isfinite(low.real) || !isfinite(high.real))
		return;
	buf_add_str(to, " (");
	add_readable_change(to, low, UNIT_NONE);
	buf_add_str(to, " to ");
	add_readable_change(to, high, UNIT_NONE);
	buf_add_char(to, ')');
}

static void add_verdict(struct buf *to, const struct report *report, const struct entry *entry)
{
	struct view rounds = entry_cell(report, entry, report->change.rounds);
	enum verdict verdict = (enum verdict)entry->section;

	buf_add_str(to, entry_verdict(entry));
	if (rounds.len > 0 && (verdict == VERDICT_REGRESSION || verdict == VERDICT_IMPROVEMENT))
		buf_printf(to, ", proven in %.*s rounds", VIEW_ARGS(rounds));
}

static void put_comparison(struct summary *summary, const struct entry *entry)
{
	const struct report *report = &summary->report;
	struct number base = entry_number(report, entry, report->change.base);
	struct number cand = entry_number(report, entry, report->change.cand);
	bool has_figures = entry->section != VERDICT_FAILED && isfinite(base.real + cand.real);

	if (has_figures)
		add_readable(&summary->text, base, entry->unit);
	put_text(summary, PLAIN, CELL_FIGURE);
	grid_put(summary->grid, has_figures ? VIEW("->") : VIEW(""), DIM, CELL_WORDS);
	if (has_figures)
		add_readable(&summary->text, cand, entry->unit);
	put_text(summary, PLAIN, CELL_FIGURE);
	if (has_figures)
		add_change(&summary->text, report, entry);
	put_text(summary, colours[entry->tone], CELL_WORDS);
	add_verdict(&summary->text, report, entry);
	put_text(summary, colours[entry->tone], CELL_WORDS);
}

static void put_end_of_stderr(struct summary *summary, const struct entry *entry)
{
	const struct report *report = &summary->report;
	struct view text = view_trim(entry_cell(report, entry, report->errors));
	size_t left = view_count(text, '\n') + 1;

	FOR_FIELDS (line, text, '\n')
		if (left-- <= STDERR_LINES)
			put_line(summary, "stderr", line, DIM);
}

static void put_row(struct summary *summary, const struct entry *entry)
{
	const struct report *report = &summary->report;
	struct view note = intern_key(&report->notes, entry->note);

	row_name(&summary->text, report, entry);
	put_text(summary, entry->tone == TONE_BAD ? BOLD : PLAIN, CELL_WORDS);
	put_comparison(summary, entry);
	for (const struct answer *answer = entry->answers; answer; answer = answer->next)
		put_line(summary, answer->question, answer->message, PLAIN);
	put_line(summary, "note", note, entry->tone == TONE_BAD ? PLAIN : DIM);
	put_end_of_stderr(summary, entry);
}

int main(int argc, char **argv)
{
	struct tsv_reader *in = tsv_open(cli_files(cli_parse(&program, argc, argv), 0));
	struct summary summary = { .report = report_start(in, &tally),
				   .grid = grid_new(COLUMNS, WIDEST_CELL,
						    wants_colour(standard_output.fd)) };
	struct report *report = &summary.report;

	if (report->kind != REPORT_COMPARISON)
		die("%s: these rows are no comparison; tsv-table shows any table", in->input->name);
	while (tsv_next(in))
		report_add_row(report, in);
	answers_read(report, answers);
	report_merge_failures(report);
	report_drop_past(report);
	report_sort(report);
	if (base_name)
		grid_put_line(summary.grid, view_of(text_printf("against %s:", base_name)), DIM);
	FOR_EACH (entry, report->entries)
		if (entry->section != VERDICT_SAME || entry->tone == TONE_BAD ||
		    report->count[VERDICT_SAME] <= MOST_UNCHANGED)
			put_row(&summary, entry);
	if (report->entries.len + report->dropped > MOST_UNCOUNTED) {
		buf_printf(&summary.text, "%s: ", report_outcome(report));
		report_add_counts(&summary.text, report, report->count);
		grid_put_line(summary.grid, buf_view(&summary.text), colours[report_tone(report)]);
	}
	grid_flush(summary.grid);
	return report_finish(report);
}
