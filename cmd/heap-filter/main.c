/* heap-filter: turn a heap snapshot into objects and bytes by type, or the paths that hold them. */
#include "cmd/heap-filter/awaits.h"
#include "cmd/heap-filter/findings.h"
#include "cmd/heap-filter/roots.h"
#include "common/base/text.h"
#include "common/pipe/tsv_writer.h"

static const char *held_type, *earlier_path;
static bool shows_awaits;

static const struct cli_option options[] = {
	{ "roots", 0, "TYPE", "write the paths that keep this type's objects alive, as stacks",
	  CLI_TEXT(&held_type) },
	{ "awaits", 0, NULL, "write the chains of async methods that wait, as stacks",
	  CLI_FLAG(&shows_awaits) },
	{ "since", 0, "FILE", "write the hangs and leaks since this earlier snapshot",
	  CLI_TEXT(&earlier_path) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "heap-filter",
	.summary =
		"turn a heap snapshot into objects and bytes by type, or the paths that hold them",
	.operands = "[FILE]",
	.example = "nettrace-record --pid 4242 --trace heap | heap-filter | tsv-top total_bytes",
	.options = options,
};

static struct snapshot read_file(const char *path, bool has_graph)
{
	struct event_request request = { .subset = has_graph ? "roots" : "heap roots" };
	struct events in = events_open(path, request);
	struct snapshot snapshot = { .has_graph = has_graph };

	snapshot_read(&snapshot, &in);
	events_close(&in);
	return snapshot;
}

static void write_types(stack_map types)
{
	struct tsv_writer out = tsv_stdout_words("type object_count total_bytes");

	stacks_sort(&types);
	for (size_t i = 0; i < types.len; i++) {
		tsv_put(&out, types.at[i].text);
		tsv_put_uint(&out, types.at[i].objects);
		tsv_put_uint(&out, types.at[i].bytes);
		tsv_end_row(&out);
	}
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);
	int questions = !!held_type + !!earlier_path + shows_awaits;

	if (questions > 1)
		cli_usage_error("give only one of --roots, --awaits and --since");

	struct snapshot snapshot = read_file(files.at[0], questions > 0);

	if (held_type) {
		stack_map paths = find_roots(&snapshot, view_of(held_type));

		if (paths.len == 0)
			die("no object has the type %s; without --roots, the types are listed",
			    quoted(view_of(held_type)));
		stacks_write(paths);
	} else if (shows_awaits) {
		stacks_write(find_awaits(&snapshot));
	} else if (earlier_path) {
		struct snapshot earlier = read_file(earlier_path, true);

		write_hangs_and_leaks(&earlier, &snapshot);
	} else {
		write_types(find_types(&snapshot));
	}
	return cli_finish(EXIT_FINE);
}
