/* perf-script-normalize: turn perf's output, whatever its fields, into sample rows. */
#include "cmd/perf-script-normalize/producer.h"
#include "cmd/perf-script-normalize/script.h"
#include "common/io/cli.h"

static struct script_options script;
static bool force;

static const struct cli_option options[] = {
	{ "addresses", 0, NULL, "name [unknown] frames by their address",
	  CLI_FLAG(&script.style.addresses) },
	{ "source-lines", 0, NULL, "add :FILE:LINE to frames, where the text has them",
	  CLI_FLAG(&script.style.source_lines) },
	{ "lone-pid", 0, NULL, "take a single id as the pid, not the tid",
	  CLI_FLAG(&script.lone_id_is_pid) },
	{ "partial", 0, NULL, "only warn of damage and of unknown lines",
	  CLI_FLAG(&script.partial) },
	{ "force", 0, NULL, "let perf read another user's perf.data", CLI_FLAG(&force) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "perf-script-normalize",
	.summary = "turn perf script text, perf.data or a perfcollect zip into samples",
	.operands = "[FILE]",
	.max_operands = 1,
	.example = "perf-script-normalize perf.data | stack-fold | flame-emit > flame.svg",
	.options = options,
};

int main(int argc, char **argv)
{
	const char *path = cli_files(cli_parse(&program, argc, argv), 0).at[0];
	struct producer producer = producer_start(path, force);
	uint64_t samples = normalize_script(producer.text, &script);

	producer_finish(&producer, script.partial);
	/* A perf that failed earlier in the pipeline leaves no other sign. */
	if (samples == 0)
		die("%s: no samples", producer.text->name);
	input_close(producer.text);
	return cli_finish(EXIT_FINE);
}
