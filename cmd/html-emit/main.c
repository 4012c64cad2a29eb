/* html-emit: write a comparison, a history, GCs or any table as one self-contained page. */
#include "cmd/html-emit/changes.h"
#include "cmd/html-emit/diagnosis.h"
#include "cmd/html-emit/gc_charts.h"
#include "cmd/html-emit/gc_table.h"
#include "cmd/html-emit/page.h"
#include "cmd/html-emit/rows.h"
#include "cmd/html-emit/trends.h"
#include "common/report/answers.h"

enum { DEFAULT_ROWS = 2000, DEFAULT_GC_ROWS = 20, DEFAULT_TRENDS = 50, TITLE_COLUMNS = 4 };

static const char *title;
static uint64_t rows;
static struct history_options history_options;
static struct answer_files answers;
static struct evidence evidence;
static struct tally tally;

static const struct cli_option options[] = {
	{ "title", 0, "TEXT", "the heading", CLI_TEXT(&title) },
	{ "rows", 'n', "N", "show N rows at first (default 2000; 20 GCs; 50 trends)",
	  CLI_COUNT(&rows, 1, UINT32_MAX) },
	ANSWER_OPTIONS(answers),
	EVIDENCE_OPTIONS(evidence),
	HISTORY_OPTIONS(history_options),
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static void emit_failure(const char *message)
{
	page_add_error(&standard_output.buf, title, message);
}

static const struct cli_program program = {
	.name = "html-emit",
	.summary = "write a comparison, a history, GCs or any table as one web page",
	.operands = "[FILE...]",
	.example = "nettrace-to-tsv --only gc app.nettrace | gc-filter | html-emit > gcs.html",
	.options = options,
	.emit_failure = emit_failure,
};

static void add_rows(struct buf *to, const struct report *report, struct entry_run entries,
		     const char *id, const char *heading)
{
	struct fields fields = used_fields(report, entries);

	rows_add(to, report, &fields, entries,
		 (struct listing){
			 .id = id, .heading = heading, .shown = rows ? rows : DEFAULT_ROWS });
}

static void add_gc_page(struct buf *to, struct report *report, struct tsv_reader *in,
			bool several_files)
{
	struct gcs gcs = gcs_start(in, several_files);

	while (tsv_next(in)) {
		report_add_row(report, in);
		report->entries.at[report->entries.len - 1].size = gcs_add_row(&gcs, in);
	}
	report_sort(report);
	page_start(to, title ? title : "Garbage collections");
	page_add_verdict(to, report);

	/* Rows that did not pass are sorted first. */
	struct entry_run all = report_entries(report);
	size_t passed = tally.count[STATUS_PASS], others = all.len - passed;

	if (others > 0)
		add_rows(to, report, (struct entry_run){ all.at, others }, "failed",
			 "Runs without GCs");
	gc_charts_add(to, &gcs);
	gc_table_add(to, report, &gcs,
		     (struct entry_run){ passed > 0 ? all.at + others : NULL, passed },
		     rows ? rows : DEFAULT_GC_ROWS);
}

/* "Changes in wall_s by benchmark", or the first columns of a table. */
static const char *title_of(const struct report *report)
{
	const struct sheet *sheet = &report->sheet;
	size_t labels = MIN(report->status, sheet->header->width), named = 0;
	bool is_comparison = report->kind == REPORT_COMPARISON;
	struct buf text = { 0 };

	buf_add_str(&text, is_comparison                    ? "Changes"
			   : report->kind == REPORT_RESULTS ? "Results"
							    : "Rows");
	if (is_comparison && sheet->rows > 0 && report->change.metric != NOT_FOUND &&
	    !sheet->facts[report->change.metric].varies)
		buf_printf(&text, " in %.*s",
			   VIEW_ARGS(sheet_cell(sheet, 0, report->change.metric)));
	for (size_t column = 0; column < labels && named < TITLE_COLUMNS; column++)
		if (sheet->facts[column].varies)
			buf_printf(&text, "%s%s",
				   named++ > 0                    ? ", "
				   : report->kind == REPORT_TABLE ? " of "
								  : " by ",
				   header_name(sheet->header, column).at);
	return buf_str(&text);
}

static void add_table_page(struct buf *to, struct report *report, struct tsv_reader *in)
{
	while (tsv_next(in))
		report_add_row(report, in);
	answers_read(report, answers);
	report_merge_failures(report);
	report_sort(report);
	page_start(to, title ? title : title_of(report));
	page_add_verdict(to, report);
	if (report->kind == REPORT_COMPARISON && report->entries.len > 0)
		changes_add(to, report, rows ? rows : DEFAULT_ROWS);
	else
		add_rows(to, report, report_entries(report), "rows", "Rows");
	page_add_answers(to, report);
	page_finish(to, NULL);
}

static int emit_history(struct tsv_reader *results)
{
	struct history history = history_read(results, &history_options);
	struct buf *to = &standard_output.buf;
	struct output changes = output_held();

	/* The verdict comes from the rows of tsv-changes, as in any other report of them. */
	history_write(&history, &changes, &(struct tally){ 0 });

	struct tsv_reader *in =
		tsv_open_input(input_from_memory(buf_view(&changes.buf), "the changes"));
	struct report report = report_start(in, &tally);
	struct buf trends = { 0 };

	while (tsv_next(in))
		report_add_row(&report, in);
	answers_read(&report, answers);
	trends_add(&trends, &history, &report, rows ? rows : DEFAULT_TRENDS);
	report_merge_failures(&report);
	page_start(to, title ? title : "History");
	page_add_verdict(to, &report);
	page_add_answers(to, &report);
	buf_add(to, buf_view(&trends));
	return report_finish(&report);
}

static void refuse_history_options(void)
{
	const struct column_options *columns = &history_options.columns;
	const struct metric_options *metrics = &history_options.metrics;

	if (history_options.recent || history_options.suite || history_options.fail_on.len ||
	    columns->keys.len || columns->runs.len || is_choice_made(&columns->chosen) ||
	    metrics->thresholds.len || metrics->floors.len || metrics->higher || metrics->lower ||
	    metrics->zero_ok)
		cli_usage_error(
			"options that choose or judge metrics are for a history, and need --along");
}

/* A file that the page has no place for must not be dropped in silence. */
static void refuse_unused_files(const struct tsv_reader *in)
{
	bool is_history = history_options.columns.by;

	if ((evidence.requests || evidence.spans || evidence.flames.len > 0) &&
	    (is_history || !is_findings(in)))
		cli_usage_error("--requests, --spans and --flame are for span-explain's findings");
	if ((answers.causes || answers.commits) && !is_history && (is_findings(in) || is_gcs(in)))
		cli_usage_error("--causes and --commits are for a comparison or a history");
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);

	if (!history_options.columns.by)
		refuse_history_options();

	struct tsv_reader *in = tsv_open(files);

	refuse_unused_files(in);
	if (history_options.columns.by)
		return emit_history(in);

	struct report report = report_start(in, &tally);

	if (is_findings(in))
		diagnosis_add(&standard_output.buf, title ? title : "Diagnosis", &report, in,
			      &evidence);
	else if (is_gcs(in))
		add_gc_page(&standard_output.buf, &report, in, files.len > 1);
	else
		add_table_page(&standard_output.buf, &report, in);
	return report_finish(&report);
}
