/* tsv-diff: compare a candidate's numbers with a base's, and say which changes are real. */
#include "cmd/tsv-diff/paired.h"
#include "cmd/tsv-diff/trouble.h"

enum { ABSENT_MISSING, ABSENT_ZERO };

static struct column_options column_options;
static struct metric_options metric_options;
static const char *base_name;
static struct cli_words fail_on;
static int absent;
static bool paired;
static struct tally tally;

static const struct cli_option options[] = {
	{ "by", 0, "COLUMN", "read one stream; this column names the sides",
	  CLI_TEXT(&column_options.by) },
	{ "base", 0, "VALUE", "the base under --by (default: base or baseline)",
	  CLI_TEXT(&base_name) },
	{ "paired", 0, NULL, "pair the sides by iteration, and judge as job-gate does",
	  CLI_FLAG(&paired) },
	COLUMN_OPTIONS(column_options),
	THRESHOLD_OPTION(metric_options),
	FLOOR_OPTION(metric_options),
	HIGHER_OPTION(metric_options),
	LOWER_OPTION(metric_options),
	ZERO_OK_OPTION(metric_options),
	{ "absent", 0, "HOW", "an absent case is missing (default) or zero",
	  CLI_CHOICE(&absent, "missing zero") },
	FAIL_ON_OPTION(fail_on),
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-diff",
	.summary = "compare a candidate's numbers with a base's",
	.operands = "BASE CAND | --by COLUMN [FILE...]",
	.example = "tsv-diff --by variant --metrics wall_s --threshold 10% results.tsv",
	.options = options,
};

/* Opens the one stream or the two files, and returns how many that is. */
static size_t open_feeds(struct cli_words operands, struct feed feeds[2])
{
	if (paired && absent == ABSENT_ZERO)
		cli_usage_error("--paired needs both sides of each round, and so cannot take "
				"--absent zero");
	if (paired && !column_options.by && operands.len != 2)
		column_options.by = "variant";
	if (column_options.by) {
		feeds[0] = feed_open(tsv_open(cli_files(operands, 0)));
		return 1;
	}
	if (base_name)
		cli_usage_error("--base needs --by");
	if (operands.len != 2)
		cli_usage_error("give two files, BASE and CAND, or --by COLUMN");
	if (strcmp(operands.at[0], "-") == 0 && strcmp(operands.at[1], "-") == 0)
		cli_usage_error("only one of BASE and CAND can be standard input");
	feeds[0] = feed_open(tsv_open_path(operands.at[0]));
	feeds[1] = feed_open(tsv_open_path(operands.at[1]));
	return 2;
}

static void read_table(struct sample_table *table, struct feed *feeds, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (feeds[i].preview.len == 0)
			die("nothing to compare: %s has no rows", feeds[i].in->input->name);
		sample_table_read(table, &feeds[i], i == 0 ? "base" : "cand");
		feed_close(&feeds[i]);
	}
}

static void check_metrics(const struct sample_table *table)
{
	const struct columns *columns = table->columns;

	/* If runs failed, the measures may have no columns, and the failures are the news. */
	if (columns->numeric.width == 0 && tally_bad(&table->tally) == 0)
		die_of_nothing_compared(table, false);
	if (tally_bad(&table->tally) == 0)
		require_choice_met(&column_options.chosen, &columns->numeric);
	if (columns->metrics.len > 0 && table->tally.count[STATUS_PASS] > 0)
		require_limits_used(&metric_options, &columns->header);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct request request = {
		.terms = &metric_options,
		.chosen = &column_options.chosen,
		.absent_is_zero = absent == ABSENT_ZERO,
		.failing = verdicts_that_fail(fail_on),
	};
	struct feed feeds[2];
	size_t feed_count = open_feeds(operands, feeds);
	struct columns columns = columns_choose(&column_options, feeds, feed_count);
	struct sample_table table = { .columns = &columns, .is_paired = paired };

	read_table(&table, feeds, feed_count);
	check_metrics(&table);

	struct pairs pairs = pairs_make(&table, find_base(&table, base_name));
	struct outcome outcome = (paired ? compare_paired : compare)(&pairs, request, &tally);

	if (outcome.compared == 0 && outcome.failures == 0)
		die_of_nothing_compared(&table, outcome.shared > 0);
	return tally_finish(&tally);
}
