#include "cmd/launch-with-timeout/dotnet.h"

#include <iconv.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/crash_report.h"
#include "cmd/launch-with-timeout/folder.h"
#include "cmd/launch-with-timeout/options.h"
#include "common/pipe/process.h"

/* From documentation/design-docs/ipc-protocol.md in dotnet/diagnostics. */
enum { DUMP_COMMANDS = 0x01, GENERATE_CORE_DUMP_3 = 0x03, NORMAL_DUMP = 1, CRASH_REPORT_ONLY = 8 };

/* Little-endian, as are the machines that we run on. Then come the path, the type and the flags. */
struct dump_request {
	char magic[14];
	uint16_t size;
	uint8_t command_set, command;
	uint16_t reserved;
	uint32_t path_units;
	char rest[2 * PATH_MAX + 2 * sizeof(uint32_t)];
};

static bool make_request(struct dump_request *request, char *path)
{
	const uint32_t type_and_flags[] = { NORMAL_DUMP, CRASH_REPORT_ONLY };
	size_t unread = strlen(path) + 1, room = sizeof request->rest - sizeof type_and_flags;
	iconv_t converter = iconv_open("UTF-16LE", "UTF-8");
	char *end = request->rest;

	if ((intptr_t)converter == -1)
		return false;
	*request = (struct dump_request){ .magic = "DOTNET_IPC_V1",
					  .command_set = DUMP_COMMANDS,
					  .command = GENERATE_CORE_DUMP_3 };
	iconv(converter, &path, &unread, &end, &room);
	iconv_close(converter);
	request->path_units = (uint32_t)(end - request->rest) / 2;
	end = mempcpy(end, type_and_flags, sizeof type_and_flags);
	request->size = (uint16_t)(end - (char *)request);
	return unread == 0;
}

static struct sockaddr_un address_of(const struct task *process)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	struct buf variables = { 0 };
	struct view rest = read_proc(&variables, process->id, "environ");
	struct view entry, folder = VIEW("/tmp");

	while (view_split(&rest, '\0', &entry))
		if (view_take(&entry, "TMPDIR=") && entry.len > 0)
			folder = entry;
	snprintf(address.sun_path, sizeof address.sun_path,
		 "%.*s/dotnet-diagnostic-%d-%" PRIu64 "-socket", VIEW_ARGS(folder), process->id,
		 process->start_ticks);
	buf_free(&variables);
	return address;
}

/* The runtime lets a createdump of its own trace it, even where Yama would refuse ours. */
static void ask_runtime(struct tree *tree, const struct task *process, char *stem)
{
	struct sockaddr_un address = address_of(process);
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	struct dump_request request;

	if (fd < 0)
		return;
	if (make_request(&request, stem) &&
	    connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
	    send(fd, &request, request.size, MSG_NOSIGNAL) == request.size)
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

/* createdump reads % in a name as the start of a pattern. */
static void add_literal(struct buf *to, const char *path)
{
	for (; *path; path++)
		buf_add(to, *path == '%' ? VIEW("%%") : (struct view){ path, 1 });
}

static void dump_into(struct buf *to, struct tree *tree, const struct task *process,
		      struct view runtime, const char *folder, bool keep)
{
	struct buf stem = { 0 }, report = { 0 }, complaint = { 0 };
	task_list threads = list_threads(process->id);
	char *absolute = absolute_path(folder);

	add_literal(&stem, absolute);
	buf_printf(&stem, "/%d", process->id);
	buf_printf(&report, "%s/%d.crashreport.json", absolute, process->id);
	ask_runtime(tree, process, buf_str(&stem));
	if (!crash_report_render(to, buf_str(&report), &threads)) {
		run_createdump(tree, process->id, runtime, buf_str(&stem), &complaint);
		if (!crash_report_render(to, buf_str(&report), &threads))
			buf_printf(to, "  no managed stacks: %.*s\n",
				   VIEW_ARGS(view_trim(buf_view(&complaint))));
	}
	if (!keep)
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
