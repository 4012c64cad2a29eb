/* junit-emit: write result rows as a JUnit or NUnit 2 report for a CI service. */
#include "cmd/junit-emit/describe.h"
#include "cmd/junit-emit/formats.h"
#include "common/compare/comparison.h"

enum { FORMAT_JUNIT, FORMAT_NUNIT2 };

static int format = FORMAT_JUNIT;
static const char *title = "perfpipe";
static struct tally tally;
static struct test_suite suite;

static void write_report(void)
{
	suite_finish(&suite);
	if (format == FORMAT_NUNIT2)
		write_nunit2(&suite);
	else
		write_junit(&suite);
}

/* The rows before the failure stay in the report. */
static void emit_failure(const char *failure)
{
	suite_set_title(&suite, title);
	suite_add_note(&suite, STATUS_ERROR, "pipeline", failure);
	write_report();
}

static const struct cli_option options[] = {
	{ "format", 0, "FORMAT", "junit (the default) or nunit2",
	  CLI_CHOICE(&format, "junit nunit2") },
	{ "title", 0, "TEXT", "name the suite (default perfpipe)", CLI_TEXT(&title) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "junit-emit",
	.summary = "write result rows as a JUnit or NUnit 2 report",
	.operands = "[FILE...]",
	.example = "tsv-diff --by variant results.tsv | junit-emit --title gc > gc.xml",
	.options = options,
	.emit_failure = emit_failure,
};

/* A bad option ends the parsing, yet its report must have the format that a later one asks for. */
static void look_ahead_for_format(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		if (strcmp(argv[i], "--format=nunit2") == 0 ||
		    (strcmp(argv[i - 1], "--format") == 0 && strcmp(argv[i], "nunit2") == 0))
			format = FORMAT_NUNIT2;
}

int main(int argc, char **argv)
{
	look_ahead_for_format(argc, argv);

	struct cli_words operands = cli_parse(&program, argc, argv);
	struct tsv_reader *in = tsv_open(cli_files(operands, 0));
	struct describer *describer = describer_for(in);

	suite_set_title(&suite, title);
	tally.comparisons = is_comparison(&in->header);
	while (tsv_next(in)) {
		struct description row = describe_row(describer);

		tally.count[row.status]++;
		suite_add(&suite, &row);
	}

	if (tally_nothing_ran(&tally))
		suite_add_note(&suite, STATUS_ERROR, "pipeline",
			       tally.count[STATUS_SKIP] > 0 ? "nothing ran: every row was skipped"
							    : "nothing ran: the input has no rows");
	write_report();
	return tally_finish(&tally);
}
