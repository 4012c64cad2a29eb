/* bench-to-tsv: turn the output of benchmark tools into result rows. */
#include "cmd/bench-to-tsv/formats.h"
#include "cmd/bench-to-tsv/rows.h"

static struct tally tally;

static const struct cli_option options[] = {
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "bench-to-tsv",
	.summary = "turn the output of benchmark tools into result rows",
	.operands = "[FILE...]",
	.max_operands = CLI_ANY,
	.details =
		"Reads BenchmarkDotNet, hyperfine, Google Benchmark, go test -bench and perf stat.",
	.example = "tsv-diff <(bench-to-tsv base.json) <(bench-to-tsv cand.json) | tsv-table",
	.options = options,
};

int main(int argc, char **argv)
{
	struct cli_words paths = cli_files(cli_parse(&program, argc, argv), 0);
	struct results results;
	struct reader reader = { .results = &results };

	results_start(&results);
	for (size_t i = 0; i < paths.len; i++) {
		struct input *in = input_open(paths.at[i]);

		read_benchmarks(&reader, in);
		input_close(in);
	}
	write_rows(&results, &tally);
	reader_free(&reader);
	results_free(&results);
	return tally_finish(&tally);
}
