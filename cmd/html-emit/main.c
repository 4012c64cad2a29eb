/* html-emit: write a comparison, GCs or any table as one self-contained page. */
#include "cmd/html-emit/changes.h"
#include "cmd/html-emit/gc_charts.h"
#include "cmd/html-emit/page.h"
#include "cmd/html-emit/rows.h"

enum { DEFAULT_ROWS = 2000, DEFAULT_GC_ROWS = 20 };

static const char *title;
static uint64_t rows;
static struct tally tally;

static const struct cli_option options[] = {
	{ "title", 0, "TEXT", "the heading", CLI_TEXT(&title) },
	{ "rows", 'n', "N", "list at most N rows (default 2000, or 20 GCs)",
	  CLI_COUNT(&rows, 1, UINT32_MAX) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static void emit_failure(const char *message)
{
	page_add_error(&standard_output.buf, title, message);
}

static const struct cli_program program = {
	.name = "html-emit",
	.summary = "write a comparison, GCs or any table as one web page",
	.operands = "[FILE...]",
	.max_operands = CLI_ANY,
	.example = "nettrace-to-tsv --only gc app.nettrace | gc-filter | html-emit > gcs.html",
	.options = options,
	.emit_failure = emit_failure,
};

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
		rows_add(to, report, "Runs without GCs", (struct entry_run){ all.at, others },
			 rows ? rows : DEFAULT_ROWS);
	gc_charts_add(to, &gcs);
	if (passed > 0)
		rows_add(to, report, "Longest pauses",
			 (struct entry_run){ all.at + others, passed },
			 rows ? rows : DEFAULT_GC_ROWS);
	gcs_free(&gcs);
}

static void add_table_page(struct buf *to, struct report *report, struct tsv_reader *in)
{
	static const char *const titles[] = { [REPORT_TABLE] = "Table",
					      [REPORT_RESULTS] = "Results",
					      [REPORT_COMPARISON] = "Comparison" };

	while (tsv_next(in))
		report_add_row(report, in);
	report_sort(report);
	page_start(to, title ? title : titles[report->kind]);
	page_add_verdict(to, report);
	if (report->kind == REPORT_COMPARISON)
		changes_add(to, report);
	rows_add(to, report, "Rows", report_entries(report), rows ? rows : DEFAULT_ROWS);
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);
	struct tsv_reader *in = tsv_open(files);
	struct report report = report_start(in, &tally);

	if (is_gcs(in))
		add_gc_page(&standard_output.buf, &report, in, files.len > 1);
	else
		add_table_page(&standard_output.buf, &report, in);
	page_finish(&standard_output.buf);
	tsv_close(in);
	return report_finish(&report);
}
