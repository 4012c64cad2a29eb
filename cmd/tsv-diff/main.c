/* tsv-diff: compare a candidate's numbers with a base's, and say which changes are real. */
#include "cmd/tsv-diff/compare.h"
#include "cmd/tsv-diff/trouble.h"
#include "common/base/text.h"

enum { ABSENT_MISSING, ABSENT_ZERO };

static struct column_options column_options;
static struct metric_options metric_options;
static const char *base_name;
static struct cli_words fail_on;
static int absent;
static struct tally tally = { .comparisons = true };

static void set_threshold(const struct cli_option *option, const char *value)
{
	add_threshold(&metric_options, option, value);
}

static void set_floor(const struct cli_option *option, const char *value)
{
	add_floor(&metric_options, option, value);
}

static const struct cli_option options[] = {
	{ "by", 0, "COLUMN", "read one stream; this column names the sides",
	  CLI_TEXT(&column_options.by) },
	{ "base", 0, "VALUE", "the base under --by (default: base or baseline)",
	  CLI_TEXT(&base_name) },
	{ "key", 0, "COLUMNS", "what names a case (default: labels, or text)",
	  CLI_NAMES(&column_options.keys) },
	{ "metric", 0, "RE", "compare only the numeric columns that match",
	  CLI_PATTERN(&column_options.metric) },
	{ "threshold", 0, "[METRIC=]PCT", "the margin of no change (default 5%)",
	  CLI_CALL(set_threshold), .repeats = true },
	{ "floor", 0, "[METRIC=]N", "the least margin, in the metric's own unit",
	  CLI_CALL(set_floor), .repeats = true },
	{ "higher", 0, "RE", "more metrics for which higher is better",
	  CLI_PATTERN(&metric_options.higher) },
	{ "zero-ok", 0, "RE", "what may drop to 0 (default: allocations, _count)",
	  CLI_PATTERN(&metric_options.zero_ok) },
	{ "absent", 0, "HOW", "an absent case is missing (default) or zero",
	  CLI_CHOICE(&absent, "missing zero") },
	{ "fail-on", 0, "VERDICTS", "what fails (default: regression,suspect,missing)",
	  CLI_NAMES(&fail_on),
	  .choices = "regression suspect missing failed inconclusive new improvement same" },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-diff",
	.summary = "compare a candidate's numbers with a base's",
	.operands = "BASE CAND | --by COLUMN [FILE...]",
	.max_operands = CLI_ANY,
	.example = "tsv-diff --by variant --metric '^wall_s$' --threshold 10% results.tsv",
	.options = options,
};

/* A bad row always fails: no list of verdicts can make a crash green. */
static void choose_failing_verdicts(bool fails[VERDICT_COUNT])
{
	fails[VERDICT_FAILED] = true;
	if (fail_on.len == 0)
		fails[VERDICT_REGRESSION] = fails[VERDICT_SUSPECT] = fails[VERDICT_MISSING] = true;
	for (size_t i = 0; i < fail_on.len; i++) {
		enum verdict verdict;

		if (!verdict_parse(view_of(fail_on.at[i]), &verdict))
			cli_usage_error("--fail-on: %s is not a verdict",
					quoted(view_of(fail_on.at[i])));
		fails[verdict] = true;
	}
}

/* Opens the one stream or the two files, and returns how many that is. */
static size_t open_feeds(struct cli_words operands, struct feed feeds[2])
{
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

static void read_table(struct table *table, struct feed *feeds, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (feeds[i].preview.len == 0)
			die("nothing to compare: %s has no rows", feeds[i].in->input->name);
		table_read(table, &feeds[i], i == 0 ? "base" : "cand");
		feed_close(&feeds[i]);
	}
}

static struct metric *make_metrics(const struct table *table)
{
	const struct columns *columns = table->columns;
	struct metric *metrics = allocate(columns->metrics.len, sizeof *metrics);

	for (size_t i = 0; i < columns->metrics.len; i++)
		metrics[i] = metric_for(&metric_options, &columns->header, columns->metrics.at[i]);
	/* If runs failed, the measures may have no columns, and the failures are the news. */
	if (columns->metrics.len == 0 && tally_bad(&table->tally) == 0)
		die_of_nothing_compared(table, column_options.metric, false);
	if (columns->metrics.len > 0 && table->tally.count[STATUS_PASS] > 0)
		require_limits_used(&metric_options, &columns->header);
	return metrics;
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	bool fails[VERDICT_COUNT] = { 0 };
	struct feed feeds[2];

	choose_failing_verdicts(fails);

	size_t feed_count = open_feeds(operands, feeds);
	struct columns columns = columns_choose(&column_options, feeds, feed_count);
	struct table table = { .columns = &columns };

	read_table(&table, feeds, feed_count);

	struct metric *metrics = make_metrics(&table);
	struct pairs pairs = pairs_make(&table, find_base(&table, base_name));
	struct report report = report_start(&table, fails, &tally);
	struct outcome outcome = compare(&pairs, metrics, absent == ABSENT_ZERO, &report);

	if (outcome.compared == 0 && outcome.failures == 0)
		die_of_nothing_compared(&table, column_options.metric, outcome.shared > 0);
	free(metrics);
	return tally_finish(&tally);
}
