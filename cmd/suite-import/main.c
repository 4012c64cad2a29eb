/* suite-import: turn another tool's benchmark files into a suite for job-matrix. */
#include "cmd/suite-import/import.h"
#include "common/io/cli.h"

static struct import import;

static const struct cli_option options[] = {
	{ "executable", 0, "FILE", "run this in place of the GCPerfSim that a GC file names",
	  CLI_TEXT(&import.executable) },
	{ "tests", 0, "DIR", "the folder that holds each TestDirectory of .benchmark files",
	  CLI_TEXT(&import.tests_folder) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "suite-import",
	.summary = "turn another tool's benchmark files into a suite",
	.operands = "[FILE...]",
	.details = "Reads a GC benchfile, a GC.Infrastructure GCPerfSim file, or Mono .benchmark\n"
		   "files. Each setting that it cannot carry over is named on standard error.",
	.example = "suite-import benchmarks/*.benchmark > suite.yaml",
	.options = options,
};

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);

	for (size_t i = 0; i < files.len; i++) {
		struct input *in = input_open(files.at[i]);

		import_file(&import, in);
		input_close(in);
	}
	writer_finish(&import.out);
	return cli_finish(EXIT_FINE);
}
