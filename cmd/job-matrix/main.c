/* job-matrix: write a job for each benchmark, config, variant and iteration of a suite. */
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/job-matrix/matrix.h"
#include "cmd/job-matrix/suite_file.h"

static struct cli_words variants, overrides;
static const char *command;
static uint64_t iterations;
static struct shard shard = { 1, 1 };

static void set_shard(const struct cli_option *option, const char *value)
{
	struct view rest = view_of(value), index;

	view_split(&rest, '/', &index);
	if (!parse_uint(index, &shard.index) || !parse_uint(rest, &shard.count) ||
	    shard.index < 1 || shard.index > shard.count)
		cli_refuse(option, value, "I/N, with I from 1 to N");
}

static const struct cli_option options[] = {
	{ "variant", 0, "NAME=COMMAND", "run this variant, in place of the suite's; repeatable",
	  CLI_LIST(&variants) },
	{ "command", 0, "SCRIPT", "run this, in place of the suite's benchmarks",
	  CLI_TEXT(&command) },
	{ "set", 0, "[BENCHMARK:]COLUMN=VALUE", "override a setting of the suite; repeatable",
	  CLI_LIST(&overrides) },
	{ "iterations", 0, "N", "run each case N times (default: as in the suite, or 10)",
	  CLI_COUNT(&iterations, 1, MAX_JOBS) },
	{ "shard", 0, "I/N", "write only the Ith of N shares of the benchmarks",
	  CLI_CALL(set_shard) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "job-matrix",
	.summary = "write a job for each benchmark, config, variant and iteration",
	.operands = "[SUITE]",
	.details = "SUITE is YAML; see perfpipe-suite(5). With --variant or --command it may be "
		   "left out.",
	.example = "job-matrix suite.yaml | launch-with-timeout 10m",
	.options = options,
};

/* Reading it could hang, or eat a shell loop's lines, so this can be no more than a hint. */
static void warn_of_piped_suite(void)
{
	enum { PATIENCE_MS = 100 };
	struct pollfd pipe = { .fd = STDIN_FILENO, .events = POLLIN };
	struct stat file;

	if (fstat(pipe.fd, &file) == 0 && S_ISFIFO(file.st_mode) &&
	    poll(&pipe, 1, PATIENCE_MS) > 0 && (pipe.revents & POLLIN))
		warning("--variant leaves standard input unread; if it is a suite, name it as -");
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct suite suite = { .file = "--variant" };

	if (operands.len > 0 || (variants.len == 0 && !command)) {
		struct input *in = input_open(cli_files(operands, 0).at[0]);

		suite_read(&suite, in);
		input_close(in);
	} else if (!command) {
		warn_of_piped_suite();
	}
	if (command)
		suite_choose_command(&suite, view_of(command));
	if (variants.len > 0)
		suite_choose_variants(&suite, variants);
	suite.overrides.iterations = iterations;
	for (size_t i = 0; i < overrides.len; i++)
		suite_override(&suite, overrides.at[i]);

	matrix_write(&suite, shard);
	return cli_finish(EXIT_FINE);
}
