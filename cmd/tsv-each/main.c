/* tsv-each: run a shell script for each row or file, and join its outputs as result rows. */
#include "cmd/tsv-each/join.h"
#include "cmd/tsv-each/runner.h"

static uint64_t parallel = 1;
static bool run_all;
static struct tally tally;

static const struct cli_option options[] = {
	{ "parallel", 'j', "N", "run N scripts at a time; rows stay in input order (default 1)",
	  CLI_COUNT(&parallel, 1, MAX_PARALLEL) },
	{ "all", 0, NULL, "also run the rows that did not pass; they keep their status",
	  CLI_FLAG(&run_all) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-each",
	.summary = "run a script for each row or file, and join its outputs",
	.operands = "SCRIPT [FILE...]",
	.min_operands = 1,
	.max_operands = CLI_ANY,
	.details =
		"SCRIPT is run by sh -c and writes TSV. Lower-case columns that it mentions are\n"
		"environment variables. Given FILEs, it runs once for each, with $file set.",
	.example = "tsv-each 'nettrace-to-tsv \"$file\" | gc-filter | gc-summary' *.nettrace",
	.options = options,
};

/* The files as a table of one column, `file`. */
static struct view list_files(struct buf *table, struct cli_words operands)
{
	buf_add_str(table, "file\n");
	for (size_t i = 1; i < operands.len; i++) {
		tsv_escape(table, view_of(operands.at[i]));
		buf_add_char(table, '\n');
	}
	return buf_view(table);
}

static void run_rows(void *context)
{
	struct tsv_reader *in = context;
	size_t status_column = result_find_status(in);

	while (tsv_next(in)) {
		enum status status = result_status(in, status_column);

		runner_add_row(status, status == STATUS_PASS || run_all);
	}
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);

	struct buf files = { 0 };
	struct input *source = operands.len > 1
				       ? input_from_memory(list_files(&files, operands), "FILE")
				       : input_open("-");
	struct tsv_reader *in = tsv_open_input(source);
	struct join *join = join_start(&in->header);

	runner_start(operands.at[0], in, parallel, join);
	source->await = runner_await;

	/* Hours of results may precede a failure in the input, so they are written before it. */
	bool input_failed = attempt(run_rows, in) != NULL;
	struct failure failure = *last_failure();

	runner_finish();
	join_write(join, &tally);
	if (input_failed)
		die_of(&failure);
	return tally_finish(&tally);
}
