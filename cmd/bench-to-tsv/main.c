/* bench-to-tsv: turn the output of benchmark tools into result rows. */
#include <sys/stat.h>

#include "cmd/bench-to-tsv/formats.h"
#include "cmd/bench-to-tsv/rows.h"

static struct tally tally;
static struct reader reader;

static const struct cli_option options[] = {
	{ "if-any", 0, NULL, "give a nameless skip row for a file that no tool wrote",
	  CLI_FLAG(&reader.needs_proof) },
	{ "idle-ok", 0, NULL, "accept wrk's idle connections, as from a script's delay()",
	  CLI_FLAG(&reader.accepts_idle) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "bench-to-tsv",
	.summary = "turn the output of benchmark tools into result rows",
	.operands = "[FILE...]",
	.details = "Reads BenchmarkDotNet, crank, hyperfine, Google Benchmark, go test -bench,\n"
		   "Criterion, JMH, pytest-benchmark, Vitest, callgrind, wrk and perf stat.",
	.example = "tsv-diff <(bench-to-tsv base.json) <(bench-to-tsv cand.json) | tsv-table",
	.options = options,
};

static void read_operand(const char *path)
{
	struct stat file;

	if (stat(path, &file) == 0 && S_ISDIR(file.st_mode))
		read_criterion_folder(&reader, path);
	else
		read_benchmark_file(&reader, path);
}

int main(int argc, char **argv)
{
	struct cli_words paths = cli_files(cli_parse(&program, argc, argv), 0);

	results_start();
	for (size_t i = 0; i < paths.len; i++)
		read_operand(paths.at[i]);
	write_rows(&standard_output, &tally);
	if (reader.formats_found == 0 && reader.needs_proof)
		return cli_finish(EXIT_FINE);
	return tally_finish(&tally);
}
