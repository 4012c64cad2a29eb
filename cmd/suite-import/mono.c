/* The .benchmark files of xamarin/benchmarker: one JSON object each. */
#include "cmd/suite-import/carry.h"

/* In a checkout, benchmarks/NAME.benchmark runs in tests/DIRECTORY. */
static void add_tests_folder(struct buf *to, const struct node *root)
{
	struct view folder = folder_of(root);

	buf_add(to, folder);
	if (view_is(folder, "benchmarks/") || view_ends_with(folder, "/benchmarks/"))
		to->len -= strlen("benchmarks/");
	buf_add_str(to, "tests");
}

static void write_cwd(struct import *import, const struct node *root)
{
	struct buf cwd = { 0 };

	if (import->tests_folder)
		buf_add_str(&cwd, import->tests_folder);
	else
		add_tests_folder(&cwd, root);
	if (!view_ends_with(buf_view(&cwd), "/"))
		buf_separate(&cwd, "/");
	buf_add(&cwd, node_text(node_find(root, "TestDirectory")));
	writer_put(&import->out, "cwd", buf_view(&cwd));
	buf_free(&cwd);
}

/* Mono's runners join the elements with blanks, so one element may hold several words. */
static void write_command(struct import *import, const struct node *command_line)
{
	struct buf command = { 0 };

	for (const struct node *item = node_items(command_line); item; item = item->next)
		add_words(&command, node_text(item));
	if (command.len == 0)
		node_die(command_line, "it names no program");
	writer_put(&import->out, "command", buf_view(&command));
	buf_free(&command);
}

static void write_skip(struct import *import, const struct node *root)
{
	const struct node *client = node_find(root, "ClientCommandLine");
	const struct node *only_explicit = node_find(root, "OnlyExplicit");

	if (client) {
		note(client, "not carried over, so the benchmark is skipped");
		writer_put(&import->out, "skip", VIEW("it needs a client (ClientCommandLine)"));
	} else if (is_true(only_explicit)) {
		note(only_explicit,
		     "the benchmark is skipped; job-matrix --set NAME:skip= runs it");
		writer_put(&import->out, "skip", VIEW("it runs only on request (OnlyExplicit)"));
	}
}

void import_mono_benchmark(struct import *import, const struct node *root)
{
	const struct node *name = require(root, "Name");

	if (import->benchmarks.count == 0) {
		writer_put(&import->out, "runner", VIEW("mono"));
		writer_put(&import->out, "iterations", VIEW("1"));
		writer_open(&import->out, "benchmarks");
	}
	open_benchmark(import, name, node_text(name).at);
	write_command(import, require(root, "CommandLine"));
	write_cwd(import, root);
	write_skip(import, root);
	writer_close(&import->out);
	note_others(root, "Name TestDirectory CommandLine ClientCommandLine OnlyExplicit");
}
