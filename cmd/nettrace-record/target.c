#include "cmd/nettrace-record/target.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/dotnet/endpoint.h"
#include "common/pipe/tsv_writer.h"

/* A runtime makes its socket a moment after its process starts. */
enum { STARTING_S = 2, RETRY_MS = 10 };

static bool is_starting(const struct task *target)
{
	double start_s = (double)target->start_ticks / (double)sysconf(_SC_CLK_TCK);

	return read_clock(CLOCK_BOOTTIME) < start_s + STARTING_S;
}

bool target_is_stopped(const struct task *target)
{
	struct task present;

	return read_task(target->id, &present) && (present.state == 'T' || present.state == 't');
}

bool target_awaits_tool(const struct task *target)
{
	struct buf store = { 0 };
	bool awaits = view_is(
		initial_variable(&store, target->id, "DOTNET_DefaultDiagnosticPortSuspend"), "1");

	buf_free(&store);
	return awaits;
}

static void refuse_other_user(pid_t id)
{
	struct stat folder;

	if (geteuid() != 0 && stat(text_printf("/proc/%d", id), &folder) == 0 &&
	    folder.st_uid != geteuid())
		die("process %d belongs to another user (uid %u); run as that user, or as root", id,
		    folder.st_uid);
}

static void refuse_switched_off(pid_t id)
{
	static const char *const switches[] = { "DOTNET_EnableDiagnostics",
						"DOTNET_EnableDiagnostics_IPC",
						"COMPlus_EnableDiagnostics",
						"COMPlus_EnableDiagnostics_IPC" };
	struct buf store = { 0 };

	for (size_t i = 0; i < LENGTH_OF(switches); i++)
		if (view_is(initial_variable(&store, id, switches[i]), "0"))
			die("process %d has diagnostics switched off by %s=0", id, switches[i]);
}

/* A program published as one file has no libcoreclr, but its threads have the runtime's names. */
static bool runs_dotnet(pid_t id)
{
	struct buf maps = { 0 };
	task_list threads = list_threads(id);
	bool found = view_find(read_proc(&maps, id, "maps"), "/libcoreclr.so") != NULL;

	for (size_t i = 0; i < threads.len; i++)
		found |= view_starts_with(view_of(threads.at[i].name), ".NET ");
	return found;
}

static _Noreturn void explain(const struct task *target, int error)
{
	static struct buf path;
	pid_t id = target->id;

	endpoint_add_socket(&path, target);
	refuse_other_user(id);
	refuse_switched_off(id);
	if (error == ECONNREFUSED)
		die("process %d has a stale socket: nothing listens at %s", id, buf_str(&path));
	if (error != ENOENT)
		die("process %d: %s: %s", id, buf_str(&path), strerror(error));
	if (runs_dotnet(id))
		die("process %d runs .NET, but %s is missing: it was deleted or could not be made, "
		    "or runtimeconfig.json switches diagnostics off",
		    id, buf_str(&path));
	if (endpoint_has_leftover(id))
		die("process %d (%s) is not .NET; a stale socket is left from an earlier process "
		    "with that number",
		    id, target->name);
	die("process %d (%s) is not .NET; --list shows those that are", id, target->name);
}

int target_connect(pid_t id, struct task *target)
{
	for (;;) {
		if (!read_task(id, target))
			die("no such process: %d", id);
		if (target->state == 'Z')
			die("process %d has ended", id);
		if (target->state == 'T')
			die("process %d is stopped; let it go on with: kill -CONT %d", id, id);

		int fd = endpoint_connect(target), error = errno;

		if (fd >= 0)
			return fd;
		if (!is_starting(target))
			explain(target, error);
		poll(NULL, 0, RETRY_MS);
	}
}

static void put_command(struct tsv_writer *out, pid_t id)
{
	struct buf words = { 0 };

	read_proc(&words, id, "cmdline");
	buf_replace(&words, 0, '\0', ' ');
	tsv_put(out, view_trim(buf_view(&words)));
	buf_free(&words);
}

void list_targets(void)
{
	struct tsv_writer out = tsv_stdout_words("pid command");
	task_list processes = list_processes();

	FOR_EACH (process, processes) {
		if (!endpoint_is_usable(process))
			continue;
		tsv_put_int(&out, process->id);
		put_command(&out, process->id);
		tsv_end_row(&out);
	}
}
