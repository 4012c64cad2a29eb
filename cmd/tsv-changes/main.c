/* tsv-changes: find the commits at which stored results moved to a new level. */
#include "common/history/history.h"

static struct history_options history_options;
static struct tally tally;

static const struct cli_option options[] = {
	HISTORY_OPTIONS(history_options),
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-changes",
	.summary = "find the commits at which stored results moved to a new level",
	.operands = "--along COLUMN [FILE...]",
	.example = "tsv-changes --along commit --metrics wall_s history/*.tsv.zst | tsv-table",
	.options = options,
};

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);

	if (!history_options.columns.by)
		cli_usage_error("give --along COLUMN, which names the commit or date of each row");

	struct history history = history_read(tsv_open(files), &history_options);

	history_write(&history, &standard_output, &tally);
	return tally_finish(&tally);
}
