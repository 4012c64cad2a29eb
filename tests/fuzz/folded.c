/* Folded text and stack-fold's rows, through to the SVG. */
#include "cmd/flame-emit/svg.h"
#include "common/io/output.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/profile_input.h"

void fuzz_one(struct input *in)
{
	struct profile profile = { 0 };
	struct profile_options options = COMPARABLE_PROFILES;

	if (view_starts_with(input_peek(in, 3), "FLR")) /* which would start a JVM */
		return;
	profile_read_input(&profile, in, &options);
	if (profile_total(&profile, CANDIDATE) == 0)
		return;

	/* An odd number of stacks also makes a differential graph. */
	if (profile.stacks.len % 2 == 1)
		profile_read_input(&profile, input_from_memory(VIEW("main;work 3\nidle 1"), "base"),
				   &options);

	struct graph graph = graph_build(&profile);

	svg_add_graph(&standard_output.buf, &graph, &(struct svg_options){ .width = 1200 });
}
