#include "cmd/launch-with-timeout/dotnet.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/crash_report.h"
#include "cmd/launch-with-timeout/folder.h"
#include "cmd/launch-with-timeout/options.h"
#include "common/base/text.h"
#include "common/proc/process.h"

#define REPORT_ENDING ".crashreport.json"

/* From documentation/design-docs/ipc-protocol.md in dotnet/diagnostics. */
enum { DUMP_COMMANDS = 0x01, GENERATE_CORE_DUMP_3 = 0x03, NORMAL_DUMP = 1, CRASH_REPORT_ONLY = 8 };

/* Little-endian, as are the machines that we run on. Then come the path, the type and the flags. */
struct request_head {
	char magic[14];
	uint16_t size;
	uint8_t command_set, command;
	uint16_t reserved;
	uint32_t path_units;
};

/* Not by iconv, which a statically linked program cannot rely on. */
static void add_utf16(struct buf *to, struct view text)
{
	while (text.len > 0) {
		uint32_t character = utf8_take(&text);
		uint16_t unit = (uint16_t)character;

		if (character > UINT16_MAX) {
			unit = (uint16_t)(0xD800 | (character - 0x10000) >> 10);
			buf_add(to, KEY_OF(unit));
			unit = 0xDC00 | (character & 0x3FF);
		}
		buf_add(to, KEY_OF(unit));
	}
}

static void make_request(struct buf *request, const char *path)
{
	const uint32_t type_and_flags[] = { NORMAL_DUMP, CRASH_REPORT_ONLY };
	struct request_head head = { .magic = "DOTNET_IPC_V1",
				     .command_set = DUMP_COMMANDS,
				     .command = GENERATE_CORE_DUMP_3 };

	buf_add(request, KEY_OF(head));
	add_utf16(request, (struct view){ path, strlen(path) + 1 });
	head.path_units = (uint32_t)(request->len - sizeof head) / 2;
	buf_add(request, KEY_OF(type_and_flags));
	head.size = (uint16_t)request->len;
	memcpy(request->at, &head, sizeof head);
}

/* Adds the path of a socket or FIFO that the runtime makes for tools. */
static void add_endpoint(struct buf *to, const struct task *process, const char *kind,
			 const char *ending)
{
	struct buf variables = { 0 };
	struct view rest = read_proc(&variables, process->id, "environ");
	struct view entry, folder = VIEW("/tmp");

	while (view_split(&rest, '\0', &entry))
		if (view_take(&entry, "TMPDIR=") && entry.len > 0)
			folder = entry;
	buf_printf(to, "%.*s/%s-%d-%" PRIu64 "-%s", VIEW_ARGS(folder), kind, process->id,
		   process->start_ticks, ending);
	buf_free(&variables);
}

static struct sockaddr_un address_of(const struct task *process)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	struct buf path = { 0 };

	add_endpoint(&path, process, "dotnet-diagnostic", "socket");
	memcpy(address.sun_path, path.at, MIN(path.len, sizeof address.sun_path - 1));
	buf_free(&path);
	return address;
}

/* The runtime lets a createdump of its own trace it, even where Yama would refuse ours. */
static void ask_runtime(struct tree *tree, const struct task *process, char *stem)
{
	struct sockaddr_un address = address_of(process);
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	struct buf request = { 0 };

	if (fd < 0)
		return;
	make_request(&request, stem);
	if (connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
	    send(fd, request.at, request.len, MSG_NOSIGNAL) > 0)
		tree_await(tree, fd, now() + options.dump_timeout);
	close(fd);
	buf_free(&request);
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

static void remove_endpoint(const struct task *process, const char *kind, const char *ending)
{
	struct buf path = { 0 };

	add_endpoint(&path, process, kind, ending);
	unlink(buf_str(&path));
	buf_free(&path);
}

void dotnet_remove_endpoints(const struct tree *tree)
{
	task_list processes = list_descendants(tree->recorder);

	for (size_t i = 0; i < processes.len; i++) {
		remove_endpoint(&processes.at[i], "dotnet-diagnostic", "socket");
		remove_endpoint(&processes.at[i], "clr-debug-pipe", "in");
		remove_endpoint(&processes.at[i], "clr-debug-pipe", "out");
	}
	free(processes.at);
}
