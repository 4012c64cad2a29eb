/* flame-emit: draw a profile as an interactive flame graph. */
#include "cmd/flame-emit/svg.h"
#include "common/io/cli.h"
#include "common/io/output.h"
#include "common/profile/files.h"
#include "common/profile/reader.h"

static const char *base_path;
static struct profile_options reading = COMPARABLE_PROFILES;
static struct pattern *focus;
static int state = STATE_RUNNING;
static struct svg_options look = { .width = 1200 };

static const struct cli_option options[] = {
	{ "base", 0, "FILE", "colour by the change of share from this profile",
	  CLI_TEXT(&base_path) },
	EVENT_OPTION(reading),
	STATE_OPTION(state, "running"),
	HIDE_OPTION(reading),
	{ "focus", 0, "RE", "draw only the stacks in which a frame matches", CLI_PATTERN(&focus) },
	{ "zoom", 0, "FUNCTION", "open the graph at this function", CLI_TEXT(&look.zoom) },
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
	.example = "perf-script-normalize perf.data | stack-fold | flame-emit > cpu.svg",
	.options = options,
	.emit_failure = emit_failure,
};

/* A folder stands for the sum of its profiles. */
static void read_side(struct profile *profile, struct cli_words given)
{
	struct profile_paths paths = { 0 };

	for (size_t i = 0; i < given.len; i++)
		profile_paths_add(&paths, given.at[i]);
	profile_read(profile, (struct cli_words){ paths.all.at, paths.all.len }, &reading);
	if (profile_total(profile, profile->runs.len - 1) == 0)
		die("%s: no stacks to draw", strcmp(given.at[0], "-") == 0 ? "stdin" : given.at[0]);
	profile_paths_free(&paths);
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);
	struct profile profile = { 0 };

	reading.state = (enum thread_state)state;
	reading.style.comparable = base_path != NULL;
	read_side(&profile, files);
	if (base_path)
		read_side(&profile, (struct cli_words){ &(char *){ (char *)base_path }, 1 });
	profile_focus(&profile, focus);

	struct graph graph = graph_build(&profile);

	svg_add_graph(&standard_output.buf, &graph, &look);
	return cli_finish(EXIT_FINE);
}
