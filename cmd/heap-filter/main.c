/* heap-filter: turn a heap snapshot into objects and bytes by type, or the paths that hold them. */
#include "cmd/heap-filter/roots.h"

static const char *held_type;

static const struct cli_option options[] = {
	{ "roots", 0, "TYPE", "write the paths that keep this type's objects alive, as stacks",
	  CLI_TEXT(&held_type) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "heap-filter",
	.summary =
		"turn a heap snapshot into objects and bytes by type, or the paths that hold them",
	.operands = "[FILE]",
	.max_operands = 1,
	.example = "nettrace-record --pid 4242 --trace heap | heap-filter | tsv-top total_bytes",
	.options = options,
};

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);
	struct event_request request = { .subset = held_type ? "roots" : "heap roots" };
	struct events in = events_open(files.at[0], request);
	struct snapshot snapshot = { .has_graph = held_type != NULL };

	snapshot_read(&snapshot, &in);
	events_close(&in);
	if (held_type)
		write_roots(&snapshot, view_of(held_type));
	else
		write_types(&snapshot);
	return cli_finish(EXIT_FINE);
}
