#include "cmd/launch-with-timeout/dotnet.h"

#include <signal.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/crash_report.h"
#include "cmd/launch-with-timeout/folder.h"
#include "cmd/launch-with-timeout/options.h"
#include "common/dotnet/endpoint.h"
#include "common/dotnet/ipc.h"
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

/* For a runtime that has no diagnostic socket, or is too stuck to answer. */
static void run_createdump(struct tree *tree, pid_t target, struct view runtime, char *stem,
			   struct buf *complaint)
{
	enum { LONGEST_COMPLAINT = 2000 };
	double deadline = now() + options.dump_timeout;
	struct buf program = { 0 }, id = { 0 };
	ssize_t count = 1;
	int output[2];
	pid_t pid;

	buf_printf(&program, "%.*s/createdump", VIEW_ARGS(runtime));
	buf_printf(&id, "%d", target);
	process_pipe(output);
	pid = process_start((char *[]){ buf_str(&program), "--crashreportonly", "-f", stem,
					buf_str(&id), NULL },
			    NULL, (struct process_streams){ INHERIT, output[1], output[1] });
	close(output[1]);
	if (pid < 0)
		buf_printf(complaint, "cannot run %s", buf_str(&program));
	while (count > 0 && tree_await(tree, output[0], deadline)) {
		count = read(output[0], buf_room(complaint, LONGEST_COMPLAINT), LONGEST_COMPLAINT);
		complaint->len = MIN(complaint->len + (size_t)MAX(count, 0), LONGEST_COMPLAINT);
	}
	if (pid > 0 && count > 0) {
		kill(pid, SIGKILL);
		buf_add_str(complaint, "createdump did not finish within --dump-timeout");
	}
	close(output[0]);
	buf_free(&program);
	buf_free(&id);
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

void dotnet_remove_endpoints(const struct tree *tree)
{
	task_list processes = list_descendants(tree->recorder);

	for (size_t i = 0; i < processes.len; i++)
		endpoint_remove_all(&processes.at[i]);
	free(processes.at);
}
