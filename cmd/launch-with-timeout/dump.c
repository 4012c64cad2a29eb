#include "cmd/launch-with-timeout/dump.h"

#include <signal.h>

#include "cmd/launch-with-timeout/dotnet.h"
#include "cmd/launch-with-timeout/options.h"
#include "common/base/text.h"

/* Nothing marks the end of Mono's stacks, so a pause does; or a limit, if the job keeps talking. */
#define PAUSE_S 0.3
#define LONGEST_PRINTING_S 2.0

enum { MOST_RUNTIMES = 8, MOST_PROCESSES = 1000, LONGEST_COMMAND = 500, MOST_PRINTED = 1 << 20 };

enum runtime { RUNTIME_OTHER, RUNTIME_DOTNET, RUNTIME_DOTNET_INSIDE, RUNTIME_PRINTS_ON_QUIT };

/* What we saw of a process before asking any runtime, which wakes its threads. */
struct snapshot {
	struct task process;
	struct buf heading, threads;
	enum runtime runtime;
	struct buf dotnet_folder;
};

static const char *state_name(char state)
{
	switch (state) {
	case 'R':
		return "running";
	case 'S':
		return "sleeping";
	case 'D':
		return "waiting, uninterruptibly,";
	case 'T':
		return "stopped";
	case 't':
		return "stopped by a debugger";
	case 'Z':
		return "ended";
	default:
		return "idle";
	}
}

static void describe_threads(struct buf *to, task_list threads)
{
	struct buf text = { 0 };

	FOR_EACH (thread, threads) {
		struct view place = read_proc(&text, thread->id, "wchan");

		buf_printf(to, "  thread %d \"%s\": %s", thread->id, thread->name,
			   state_name(thread->state));
		if (place.len > 0 && !view_is(place, "0"))
			buf_printf(to, " in %.*s", VIEW_ARGS(place));
		buf_add_char(to, '\n');
	}
	buf_free(&text);
}

static void describe_process(struct buf *to, const struct task *process)
{
	struct buf text = { 0 };
	struct view command = read_proc(&text, process->id, "cmdline");

	for (size_t i = 0; i < text.len; i++)
		if (text.at[i] == '\0' || text.at[i] == '\n')
			text.at[i] = ' ';
	command = view_trim(utf8_first(command, LONGEST_COMMAND));
	if (command.len == 0)
		command = view_of(process->name);
	buf_printf(to, "process %d: %.*s\n", process->id, VIEW_ARGS(command));
	buf_free(&text);
}

static bool prints_stacks_on_quit(const struct task *process, struct view maps)
{
	static const char *const files[] = { "/libjvm.so", "/mono-sgen", "/libmonosgen-",
					     "/mono-boehm", "/libmonoboehm-" };

	/* SIGQUIT would kill a runtime that is still starting, or `java -Xrs`. */
	if (!(process->caught_signals & 1U << (SIGQUIT - 1)))
		return false;
	for (size_t i = 0; i < LENGTH_OF(files); i++)
		if (view_find(maps, files[i]))
			return true;
	return view_is_one_of(view_of(process->name), "mono java");
}

static bool has_dotnet_thread(task_list threads)
{
	for (size_t i = 0; i < threads.len; i++)
		if (view_starts_with(view_of(threads.at[i].name), ".NET "))
			return true;
	return false;
}

/*
 * By the files that it has mapped, since a wrapper or an app host may have any name. A single-file
 * app has the runtime inside, and only its threads tell.
 */
static void find_runtime(struct snapshot *snapshot, task_list threads)
{
	struct buf text = { 0 };
	struct view maps = read_proc(&text, snapshot->process.id, "maps");
	const char *library = view_find(maps, "/libcoreclr.so");

	if (library) {
		const char *line = library;

		while (line > maps.at && line[-1] != '\n')
			line--;
		snapshot->runtime = RUNTIME_DOTNET;
		buf_add(&snapshot->dotnet_folder, view_between(line + strcspn(line, "/"), library));
	} else if (has_dotnet_thread(threads)) {
		snapshot->runtime = RUNTIME_DOTNET_INSIDE;
	} else if (prints_stacks_on_quit(&snapshot->process, maps)) {
		snapshot->runtime = RUNTIME_PRINTS_ON_QUIT;
	}
	buf_free(&text);
}

static void await_printing(struct tree *tree, const struct buf *printed, size_t from)
{
	double deadline = now() + options.dump_timeout, pause_end = deadline;
	size_t seen = from;

	while (!tree->stop_signal && printed->len - from < MOST_PRINTED) {
		if (!tree_step(tree, MIN(deadline, pause_end)) && printed->len == seen)
			return;
		if (printed->len == seen)
			continue;
		if (now() > deadline)
			return;
		deadline = MIN(deadline, now() + LONGEST_PRINTING_S);
		pause_end = now() + PAUSE_S;
		seen = printed->len;
	}
}

static void ask_with_quit(struct buf *to, struct tree *tree, pid_t process)
{
	size_t before = to->len;

	tree->out.diversion = to;
	kill(process, SIGQUIT);
	await_printing(tree, to, before);
	tree->out.diversion = NULL;
	if (to->len == before)
		buf_add_str(to, "  no stacks came on the job's stdout after SIGQUIT");
	if (!view_ends_with(buf_view(to), "\n"))
		buf_add_char(to, '\n');
}

static void ask_runtime(struct buf *to, struct tree *tree, const struct snapshot *snapshot,
			const char *folder)
{
	const struct task *process = &snapshot->process;
	bool is_dotnet = snapshot->runtime != RUNTIME_PRINTS_ON_QUIT;

	if (process->state == 'T')
		kill(process->id, SIGCONT);
	if (is_dotnet)
		dotnet_add_locks(to, process);
	if (snapshot->runtime == RUNTIME_DOTNET)
		dotnet_dump(to, tree, process, buf_view(&snapshot->dotnet_folder), folder);
	else if (snapshot->runtime == RUNTIME_DOTNET_INSIDE)
		buf_add_str(to, "  no managed stacks: .NET makes no crash report of a single-file "
				"or native app; publish it as a folder\n");
	else
		ask_with_quit(to, tree, process->id);
	if (is_dotnet && !tree->stop_signal)
		dotnet_add_awaits(to, tree, process);
	buf_add_char(to, '\n');
}

void dump_processes(struct buf *to, struct tree *tree, const char *folder)
{
	task_list processes = list_descendants(tree->recorder);
	size_t count = MIN(processes.len, MOST_PROCESSES), asked = 0;
	struct snapshot *snapshots = allocate(count, sizeof *snapshots);

	for (size_t i = 0; i < count; i++) {
		task_list threads = list_threads(processes.at[i].id);

		snapshots[i].process = processes.at[i];
		describe_process(&snapshots[i].heading, &processes.at[i]);
		describe_threads(&snapshots[i].threads, threads);
		find_runtime(&snapshots[i], threads);
		free(threads.at);
	}
	for (struct snapshot *snapshot = snapshots; snapshot < snapshots + count; snapshot++) {
		buf_add(buf_separate(to, "\n"), buf_view(&snapshot->heading));
		if (snapshot->runtime != RUNTIME_OTHER && !tree->stop_signal &&
		    asked++ < MOST_RUNTIMES)
			ask_runtime(to, tree, snapshot, folder);
		buf_add(to, buf_view(&snapshot->threads));
		buf_free(&snapshot->heading);
		buf_free(&snapshot->threads);
		buf_free(&snapshot->dotnet_folder);
	}
	if (processes.len > count)
		buf_printf(to, "\nand %zu more processes\n", processes.len - count);
	free(snapshots);
	free(processes.at);
}
