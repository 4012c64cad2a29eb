/* flame-emit: draw a profile as an interactive flame graph. */
#include "cmd/flame-emit/svg.h"
#include "common/io/cli.h"
#include "common/io/output.h"

static const char *base_path;
static struct svg_options look = { .width = 1200 };

static const struct cli_option options[] = {
	{ "base", 0, "FILE", "colour by the change of share from this profile",
	  CLI_TEXT(&base_path) },
	{ "title", 0, "TEXT", "the heading", CLI_TEXT(&look.title) },
	{ "icicle", 0, NULL, "put the root at the top", CLI_FLAG(&look.icicle) },
	{ "width", 0, "PIXELS", "the width as a still picture (default 1200)",
	  CLI_COUNT(&look.width, 400, 10000) },
	{ 0 },
};

static void emit_failure(const char *message)
{
	svg_add_error(&standard_output.buf, message, &look);
}

static const struct cli_program program = {
	.name = "flame-emit",
	.summary = "draw a profile as an interactive flame graph",
	.operands = "[FILE...]",
	.max_operands = CLI_ANY,
	.example = "perf-script-normalize perf.data | stack-fold | flame-emit > cpu.svg",
	.options = options,
	.emit_failure = emit_failure,
};

static void read_file(struct profile *profile, const char *path, enum side side)
{
	struct input *in = input_open(path);

	profile_read(profile, in, side);
	input_close(in);
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);
	struct profile profile = { 0 };

	if (base_path)
		read_file(&profile, base_path, BASE);
	for (size_t i = 0; i < files.len; i++)
		read_file(&profile, files.at[i], CANDIDATE);

	struct graph graph = graph_build(&profile);

	svg_add_graph(&standard_output.buf, &graph, &look);
	free(graph.frames.at);
	profile_free(&profile);
	return cli_finish(EXIT_FINE);
}
