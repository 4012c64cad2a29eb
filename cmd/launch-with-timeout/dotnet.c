#include "cmd/launch-with-timeout/dotnet.h"

#include <signal.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/crash_report.h"
#include "cmd/launch-with-timeout/folder.h"
#include "cmd/launch-with-timeout/options.h"
#include "common/dotnet/endpoint.h"
#include "common/dotnet/ipc.h"
#include "common/dotnet/locks.h"
#include "common/dotnet/spelling.h"
#include "common/proc/process.h"

#define REPORT_ENDING ".crashreport.json"

/* The runtime lets a createdump of its own trace it, even where Yama would refuse ours. */
static void ask_runtime(struct tree *tree, const struct task *process, char *stem)
{
	int fd = endpoint_connect(process);

	if (fd < 0)
		return;
	if (ipc_ask_for_crash_report(fd, stem))
		tree_await(tree, fd, now() + options.dump_timeout);
	close(fd);
}

/* Adds the start of what the program writes to either stream, and any reason why it ends there. */
static void run_tool(struct tree *tree, char *const argv[], const char *name, size_t longest,
		     struct buf *said)
{
	double deadline = now() + options.dump_timeout;
	ssize_t count = 1;
	int output[2];
	pid_t pid;

	process_pipe(output);
	pid = process_start(argv, NULL, (struct process_streams){ INHERIT, output[1], output[1] });
	close(output[1]);
	if (pid < 0)
		buf_printf(said, "cannot run %s", argv[0]);
	while (count > 0 && tree_await(tree, output[0], deadline)) {
		count = read(output[0], buf_room(said, longest), longest);
		said->len = MIN(said->len + (size_t)MAX(count, 0), longest);
	}
	if (pid > 0 && count > 0) {
		kill(pid, SIGKILL);
		buf_printf(said, "%s did not finish within --dump-timeout", name);
	}
	close(output[0]);
}

/* For a runtime that has no diagnostic socket, or is too stuck to answer. */
static void run_createdump(struct tree *tree, pid_t target, struct view runtime, char *stem,
			   struct buf *complaint)
{
	enum { LONGEST_COMPLAINT = 2000 };
	char *program = text_printf("%.*s/createdump", VIEW_ARGS(runtime));
	char *id = text_printf("%d", target);

	run_tool(tree, (char *[]){ program, "--crashreportonly", "-f", stem, id, NULL },
		 "createdump", LONGEST_COMPLAINT, complaint);
	free(program);
	free(id);
}

static void dump_into(struct buf *to, struct tree *tree, const struct task *process,
		      struct view runtime, const char *folder, bool keep)
{
	struct buf stem = { 0 }, report = { 0 }, complaint = { 0 };
	task_list threads = list_threads(process->id);
	char *absolute = absolute_path(folder);

	add_doubling_percent(&stem, absolute);
	buf_printf(&stem, "/%d", process->id);
	buf_printf(&report, "%s/%d" REPORT_ENDING, absolute, process->id);
	ask_runtime(tree, process, buf_str(&stem));
	if (!crash_report_render(to, buf_str(&report), &threads)) {
		run_createdump(tree, process->id, runtime, buf_str(&stem), &complaint);
		if (!crash_report_render(to, buf_str(&report), &threads))
			buf_printf(to, "  no managed stacks: %.*s\n",
				   VIEW_ARGS(view_trim(buf_view(&complaint))));
	}
	if (!keep)
		unlink(buf_str(&report));
	/* Before .NET 6, createdump writes a core file instead. */
	report.len -= strlen(REPORT_ENDING);
	unlink(buf_str(&report));
	free(absolute);
	free(threads.at);
	buf_free(&stem);
	buf_free(&report);
	buf_free(&complaint);
}

void dotnet_dump(struct buf *to, struct tree *tree, const struct task *process, struct view runtime,
		 const char *folder)
{
	struct buf scratch = { 0 };

	if (!folder)
		make_temporary_folder(&scratch);
	dump_into(to, tree, process, runtime, folder ? folder : buf_str(&scratch), folder != NULL);
	if (!folder)
		rmdir(buf_str(&scratch));
	buf_free(&scratch);
}

/* A cycle is told once, from the first of its threads. */
static void add_cycle(struct buf *to, lock_waits waits, const struct lock_wait *first)
{
	const struct lock_wait *wait = first;
	size_t start = to->len;

	buf_printf(to, "  deadlock: thread %d", first->waiter);
	for (size_t i = 0; i < waits.len && wait && wait >= first; i++) {
		buf_printf(to, " -> thread %d", wait->owner);
		if ((wait = lock_wait_of(waits, wait->owner)) == first) {
			buf_add_char(to, '\n');
			return;
		}
	}
	to->len = start;
}

void dotnet_add_locks(struct buf *to, const struct task *process)
{
	lock_waits waits = read_lock_waits(process->id);

	for (size_t i = 0; i < waits.len; i++)
		add_cycle(to, waits, &waits.at[i]);
	for (size_t i = 0; i < waits.len; i++)
		buf_printf(to, "  thread %d waits for a lock that thread %d holds\n",
			   waits.at[i].waiter, waits.at[i].owner);
	free(waits.at);
}

/* Takes a row of heap-filter --awaits, unless the chain has no method of the user's. */
static void add_chain(struct buf *to, struct view stack, struct view count)
{
	ARRAY(struct view) frames = { 0 };
	bool is_users = false;

	for (struct view frame; view_split(&stack, ';', &frame);) {
		is_users |= stack.at && !is_library_name(frame);
		ARRAY_PUSH(frames, frame);
	}
	if (is_users)
		buf_printf(to, "\n  async stack (%.*s), which awaits a %.*s\n", VIEW_ARGS(count),
			   VIEW_ARGS(frames.at[frames.len - 1]));
	for (size_t i = frames.len - 1; is_users && i-- > 0;)
		buf_printf(to, "    at %.*s\n", VIEW_ARGS(frames.at[i]));
	free(frames.at);
}

void dotnet_add_awaits(struct buf *to, struct tree *tree, const struct task *process)
{
	enum { MOST_READ = 1 << 18 };
	struct buf script = { 0 }, said = { 0 };
	struct view line, stack, weight, count;

	if (!endpoint_is_usable(process))
		return;
	buf_printf(&script,
		   "\"$0/nettrace-record\" --pid %d --trace heap --buffer 256 | \"$0/heap-filter\" "
		   "--awaits",
		   process->id);
	run_tool(tree, (char *[]){ "/bin/sh", "-c", buf_str(&script), (char *)own_folder(), NULL },
		 "the heap snapshot", MOST_READ, &said);
	for (struct view rest = buf_view(&said); view_split(&rest, '\n', &line) && line.len > 0;) {
		view_split(&line, '\t', &stack);
		if (view_split(&line, '\t', &weight) && view_split(&line, '\t', &count))
			add_chain(to, stack, count);
		else
			buf_printf(to, "\n  async stacks may be missing: %.*s\n", VIEW_ARGS(stack));
	}
	buf_free(&script);
	buf_free(&said);
}

void dotnet_remove_endpoints(const struct tree *tree)
{
	task_list processes = list_descendants(tree->recorder);

	for (size_t i = 0; i < processes.len; i++)
		endpoint_remove_all(&processes.at[i]);
	free(processes.at);
}
