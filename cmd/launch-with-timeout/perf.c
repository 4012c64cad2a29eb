#include "cmd/launch-with-timeout/perf.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/signal_name.h"
#include "common/io/lines.h"
#include "common/proc/process.h"

#define LOG_NAME "perf.log"
#define LONGEST_START_S 30.0
#define LONGEST_FINISH_S 120.0

enum { LONGEST_LOG = 1 << 20 };

static _Noreturn void die_of_perf(const char *folder, const char *what)
{
	static struct buf log;
	struct input *in;
	struct view text, line = { 0 };

	buf_format(&log, "%s/" LOG_NAME, folder);
	in = input_open(buf_str(&log));
	buf_set(&log, input_peek(in, LONGEST_LOG));
	input_close(in);

	text = view_trim(buf_view(&log));
	if (view_find(text, "perf_event_paranoid"))
		die("perf may not record here: run as root, or allow it with "
		    "`sudo sysctl kernel.perf_event_paranoid=1`; a container needs --cap-add "
		    "PERFMON");
	view_take(&text, "Events enabled\n");
	view_take(&text, "Error:\n");
	view_split(&text, '\n', &line);
	die("perf %s: %.*s (see %s/" LOG_NAME ")", what, VIEW_ARGS(line), folder);
}

/* The --no- options save a second a job. */
static pid_t start_perf(pid_t target, const char *folder, struct perf_request request,
			struct process_streams streams)
{
	struct buf pid = { 0 }, output = { 0 }, rate = { 0 };
	char *event = (char *)request.event;
	pid_t perf;

	buf_printf(&pid, "--pid=%d", target);
	buf_printf(&output, "--output=%s/" PERF_DATA_NAME, folder);
	buf_printf(&rate, "--freq=%u", request.hertz);
	perf = process_start((char *[]){ "perf", "record", buf_str(&rate), "--control=fd:0,1",
					 "--no-bpf-event", "--no-buildid", "--no-buildid-cache",
					 buf_str(&pid), buf_str(&output),
					 request.by_dwarf ? "--call-graph=dwarf" : "-g",
					 event ? "-e" : NULL, event, NULL },
			     NULL, streams);
	buf_free(&pid);
	buf_free(&output);
	buf_free(&rate);
	return perf;
}

/* perf reads its control descriptor only once it is recording. */
static bool is_recording(struct tree *tree, int control)
{
	const struct view request = VIEW("enable\n");
	char answer[8];
	ssize_t len;

	if (send(control, request.at, request.len, MSG_NOSIGNAL) < 0 ||
	    !tree_await(tree, control, now() + LONGEST_START_S))
		return false;
	len = read(control, answer, sizeof answer);
	return len > 0 && view_starts_with((struct view){ answer, (size_t)len }, "ack");
}

void perf_attach(struct tree *tree, const char *folder, struct perf_request request)
{
	char *path = text_printf("%s/" LOG_NAME, folder);
	int log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	int control[2], start_error;
	bool recording;
	pid_t perf;

	free(path);
	if (log < 0)
		die_errno("cannot create %s/" LOG_NAME, folder);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) != 0)
		die_errno("cannot make a socket");
	perf = start_perf(tree->leader, folder, request,
			  (struct process_streams){ control[1], control[1], log });
	start_error = errno;
	close(control[1]);
	close(log);
	tree->recorder = MAX(perf, 0);
	tree->recorder_control = control[0]; /* perf 6.1 fails if this closes before it ends */
	recording = perf > 0 && is_recording(tree, control[0]);

	if (perf < 0)
		die("cannot run perf: %s; install it (the package linux-perf, linux-tools or perf)",
		    strerror(start_error));
	if (tree->stop_signal)
		die("interrupted by SIG%s", signal_name(tree->stop_signal));
	if (!recording)
		die_of_perf(folder, "did not start");
}

void perf_finish(struct tree *tree, const char *folder)
{
	double deadline = now() + LONGEST_FINISH_S;
	int status;

	if (tree->recorder)
		kill(tree->recorder, SIGINT);
	while (tree->recorder && !tree->stop_signal)
		if (!tree_step(tree, deadline))
			die_of_perf(folder, "did not finish");
	status = tree->recorder_status;
	if (status != 0 && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT))
		die_of_perf(folder, "failed");
}

/*
 * perf keeps a process's old mappings across exec, and then often unwinds libc by the address that
 * it had in the shell. So the first mapping after each exec, that of the stack, is widened to push
 * out all the old ones. The layout is in perf's perf.data-file-format.txt.
 */
void perf_clear_maps_at_exec(const char *folder)
{
	enum { DATA_SECTION_AT = 40, LOWEST_ADDRESS = 4096 };
	char *path = text_printf("%s/" PERF_DATA_NAME, folder);
	int fd = open(path, O_RDWR | O_CLOEXEC);
	struct {
		uint64_t offset, size;
	} data = { 0 };
	struct {
		struct perf_event_header header;
		uint32_t pid, tid;
		uint64_t address, length;
	} record;
	uint32_t after_exec = 0; /* a pid */
	bool is_sound = pread(fd, &data, sizeof data, DATA_SECTION_AT) == sizeof data;

	for (off_t at = (off_t)data.offset; is_sound && (uint64_t)at - data.offset < data.size;
	     at += record.header.size) {
		is_sound = pread(fd, &record, sizeof record, at) == sizeof record &&
			   record.header.size > 0;
		if (is_sound && record.header.type == PERF_RECORD_COMM &&
		    record.header.misc & PERF_RECORD_MISC_COMM_EXEC) {
			after_exec = record.pid;
		} else if (is_sound && record.header.type == PERF_RECORD_MMAP2) {
			record.length += record.address - LOWEST_ADDRESS;
			record.address = LOWEST_ADDRESS;
			if (record.pid == after_exec)
				is_sound = pwrite(fd, &record, sizeof record, at) == sizeof record;
			after_exec = 0;
		}
	}
	close(fd);
	free(path);
}
