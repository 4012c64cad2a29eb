/* The .benchmark files of xamarin/benchmarker: one JSON object each. */
#include "cmd/suite-import/carry.h"
#include "common/stream/jobs.h"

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
static void add_command_line(struct buf *command, const struct node *command_line)
{
	size_t before = command->len;

	for (const struct node *item = node_items(command_line); item; item = item->next)
		add_words(command, node_text(item), "\"'");
	if (command->len == before)
		node_die(command_line, "it names no program");
}

/* Adds a script as one word. Double quotes let a runner have single ones. */
static void add_script(struct buf *command, const char *start, const struct node *command_line)
{
	struct buf script = { 0 };

	buf_printf(&script, "%s" RUNNER_MARK, start);
	add_command_line(&script, command_line);
	buf_add_str(command, " \"");
	for (const char *at = buf_str(&script); *at; at++)
		buf_printf(command, "%s%c", strchr("\"$`\\", *at) ? "\\" : "", *at);
	buf_add_char(command, '"');
	buf_free(&script);
}

/* The file does not say when a server is ready. The benchmarker gives it five seconds. */
static void write_command(struct import *import, const struct node *root)
{
	const struct node *client = node_find(root, "ClientCommandLine");
	struct buf command = { 0 };

	if (client) {
		buf_add_str(&command, "launch-with-service --ready 'waited 5 s'");
		add_script(&command, "{ sleep 5; echo waited 5 s; } & ",
			   require(root, "CommandLine"));
		add_script(&command, "", client);
	} else {
		add_command_line(&command, require(root, "CommandLine"));
	}
	writer_put(&import->out, "command", buf_view(&command));
	buf_free(&command);
}

static void write_skip(struct import *import, const struct node *root)
{
	const struct node *only_explicit = node_find(root, "OnlyExplicit");

	if (is_true(only_explicit)) {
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
	write_command(import, root);
	write_cwd(import, root);
	write_skip(import, root);
	writer_close(&import->out);
	note_others(root, "Name TestDirectory CommandLine ClientCommandLine OnlyExplicit");
}
