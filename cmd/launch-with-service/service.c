#include "cmd/launch-with-service/service.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/io/output.h"
#include "common/proc/capture.h"
#include "common/proc/procfs.h"

enum { LONGEST_LINE = 64 << 10, READ_SIZE = 64 << 10 };

struct service service_start(const char *script, struct pattern *ready)
{
	struct service service = { .ready = ready };
	int nothing = open_nothing(), ends[2];

	process_pipe(ends);
	fcntl(ends[0], F_SETPIPE_SZ,
	      LARGE_PIPE); /* nothing reads it while the service is stopped */
	child_start_script(&service.child, script,
			   (struct process_streams){ nothing, ends[1], ends[1] });
	service.output = ends[0];
	close(ends[1]);
	close(nothing);
	return service;
}

static void set_variable(const char *name, struct view value)
{
	char *text = view_dup(value);

	if (setenv(name, text, true) != 0)
		die_errno("cannot set %s", name);
	free(text);
}

/* Each entry of PCRE2's table is a group's number, in two bytes, and then its name. */
static void export_groups(const struct pattern *pattern, struct view line)
{
	uint32_t count, entry_size;
	const unsigned char *entry;

	pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMECOUNT, &count);
	pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
	pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, (void *)&entry);
	for (; count > 0; count--, entry += entry_size)
		set_variable((const char *)entry + 2,
			     pattern_group(pattern, line, (size_t)entry[0] << 8 | entry[1]));
}

/* In `cd app && ./serve` a shell stays, and waits for the one child that has printed the line. */
static pid_t find_service(pid_t first)
{
	task_list processes = list_descendants(0);
	struct buf io = { 0 };
	size_t writers = 0;
	pid_t writer = 0;
	struct task shell;

	for (size_t i = 0; i < processes.len; i++) {
		const struct task *task = &processes.at[i];

		if (task->parent == first && task->state != 'Z' &&
		    !view_find(read_proc(&io, task->id, "io"), "wchar: 0\n")) {
			writer = task->id;
			writers++;
		}
	}
	buf_free(&io);
	free(processes.at);
	return writers == 1 && read_task(first, &shell) && strcmp(shell.name, "sh") == 0 ? writer
											 : first;
}

/* A line that has not ended counts only if no more of it could change the match. */
static void try_line(struct service *service, bool has_ended)
{
	struct buf text = { 0 };
	int result;

	text_add_printable(&text, buf_view(&service->line));
	text.len -= has_ended && view_ends_with(buf_view(&text), "\r");
	result = pattern_search(service->ready, buf_view(&text), 0,
				has_ended ? 0 : PCRE2_PARTIAL_HARD);
	if (result < PCRE2_ERROR_PARTIAL)
		die("%s", pattern_trouble(service->ready, result));
	if (result >= 0) {
		service->is_ready = true;
		export_groups(service->ready, buf_view(&text));
		text.len = 0;
		buf_printf(&text, "%d", find_service(service->child.pid));
		set_variable("service_pid", buf_view(&text));
	}
	if (has_ended || service->line.len > LONGEST_LINE)
		service->line.len = 0;
	buf_free(&text);
}

bool service_read(struct service *service)
{
	char block[READ_SIZE];
	struct view bytes = { block, 0 }, part;

	if (poll(&(struct pollfd){ service->output, POLLIN, 0 }, 1, 0) <= 0)
		return false;

	ssize_t count = read(service->output, block, sizeof block);

	if (count <= 0) {
		close_once(&service->output);
		return false;
	}
	bytes.len = (size_t)count;
	write_all(STDERR_FILENO, bytes);
	while (!service->is_ready && bytes.len > 0 && view_split(&bytes, '\n', &part)) {
		buf_add(&service->line, part);
		try_line(service, bytes.at != NULL);
	}
	return true;
}

int service_finish(struct service *service, int signal_number)
{
	int wait_status = child_finish(&service->child, signal_number);

	/* The service may have handed the pipe to an outside process, which goes on writing. */
	for (int left = LARGE_PIPE / READ_SIZE; left >= 0 && service_read(service); left--)
		continue;
	close_once(&service->output);
	buf_free(&service->line);
	return wait_status;
}
