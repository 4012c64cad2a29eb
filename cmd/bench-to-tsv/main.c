/* bench-to-tsv: turn the output of benchmark tools into result rows. */
#include <sys/stat.h>

#include "cmd/bench-to-tsv/formats.h"
#include "cmd/bench-to-tsv/rows.h"

static struct tally tally;
static bool if_any;

static const struct cli_option options[] = {
	{ "if-any", 0, NULL, "give a nameless skip row for a file that no tool wrote",
	  CLI_FLAG(&if_any) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "bench-to-tsv",
	.summary = "turn the output of benchmark tools into result rows",
	.operands = "[FILE...]",
	.max_operands = CLI_ANY,
	.details = "Reads BenchmarkDotNet, hyperfine, Google Benchmark, go test -bench, Criterion, "
		   "JMH,\n"
		   "pytest-benchmark, Vitest, callgrind, wrk and perf stat.",
	.example = "tsv-diff <(bench-to-tsv base.json) <(bench-to-tsv cand.json) | tsv-table",
	.options = options,
};

static void read_file(struct reader *reader, const char *path)
{
	struct input *in = input_open(path);

	read_benchmarks(reader, in);
	input_close(in);
}

static void read_operand(struct reader *reader, const char *path)
{
	path_list samples = { 0 };
	struct stat file;

	if (stat(path, &file) != 0 || !S_ISDIR(file.st_mode)) {
		read_file(reader, path);
		return;
	}
	find_criterion_samples(path, &samples);
	if (samples.len == 0)
		die("%s: Is a directory, and not one of Criterion's, with new/sample.json below it",
		    path);
	for (size_t i = 0; i < samples.len; i++) {
		read_file(reader, samples.at[i]);
		free(samples.at[i]);
	}
	free(samples.at);
}

int main(int argc, char **argv)
{
	struct cli_words paths = cli_files(cli_parse(&program, argc, argv), 0);
	struct results results;
	struct reader reader = { .results = &results, .needs_proof = if_any };

	results_start(&results);
	for (size_t i = 0; i < paths.len; i++)
		read_operand(&reader, paths.at[i]);
	write_rows(&results, &standard_output, &tally);
	if (reader.formats_found == 0 && if_any)
		return cli_finish(EXIT_FINE);
	return tally_finish(&tally);
}
