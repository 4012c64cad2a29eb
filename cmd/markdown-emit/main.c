/* markdown-emit: write a comparison, result rows or any table as a pull-request comment. */
#include "cmd/markdown-emit/comment.h"
#include "common/report/answers.h"

/* GitHub takes 65,536 characters. The rest is room for a line or two from the caller. */
static struct comment_options comment = { .max_bytes = 65000 };
static const char *group_by;
static struct answer_files answers;
static struct tally tally;

static const struct cli_option options[] = {
	{ "by", 0, "COLUMN", "make a part for each value of this column", CLI_TEXT(&group_by) },
	{ "title", 0, "TEXT", "put this before the verdict", CLI_TEXT(&comment.title) },
	{ "max-bytes", 0, "N", "leave out rows past this size (default 65000)",
	  CLI_COUNT(&comment.max_bytes, MIN_COMMENT_BYTES, 1 << 30) },
	ANSWER_OPTIONS(answers),
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static void emit_failure(const char *message)
{
	comment_add_error(&standard_output.buf, message, &comment);
}

static const struct cli_program program = {
	.name = "markdown-emit",
	.summary = "write a comparison or any table as a pull-request comment",
	.operands = "[FILE...]",
	.example = "gc-diff base cand | markdown-emit > comment.md",
	.options = options,
	.emit_failure = emit_failure,
};

int main(int argc, char **argv)
{
	struct tsv_reader *in = tsv_open(cli_files(cli_parse(&program, argc, argv), 0));
	size_t group_column = group_by ? tsv_require(in, group_by) : NOT_FOUND;
	struct report report = report_start(in, &tally);

	while (tsv_next(in))
		report_add_row(&report, in);
	answers_read(&report, answers);
	if (group_column != report.change.metric)
		report_merge_failures(&report);
	report_drop_past(&report);

	struct groups groups = groups_find(&report, group_column);

	report_sort(&report);
	comment_add(&standard_output.buf, &report, &groups, &comment);
	return report_finish(&report);
}
