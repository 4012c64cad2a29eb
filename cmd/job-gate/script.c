#include "cmd/job-gate/script.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/proc/child.h"
#include "common/proc/stop.h"

/* A run hangs once it has taken this many times as long as any before it, and a second more. */
enum { HANG_RATIO = 3 };

/* The cursor is left at the line's start, so that whatever comes next writes over it. */
static void show_progress(const struct script *script)
{
	if (isatty(STDERR_FILENO))
		dprintf(STDERR_FILENO, "%s, %.0f s\33[K\r", script->progress,
			now() - script->since);
}

void script_end_progress(void)
{
	if (isatty(STDERR_FILENO))
		write_all(STDERR_FILENO, VIEW("\33[K"));
}

/* SCRIPT's messages pass through us, so that those of a SCRIPT that we stop can be left out. */
static void pass_on(int messages, off_t *passed)
{
	char block[1 << 16];
	off_t size = lseek(messages, 0, SEEK_END);
	ssize_t count;

	if (size < *passed) /* `>/dev/stderr` empties a file */
		*passed = 0;
	for (; *passed < size && (count = pread(messages, block, sizeof block, *passed)) > 0;
	     *passed += count) {
		script_end_progress();
		write_all(STDERR_FILENO, (struct view){ block, (size_t)count });
	}
}

static bool is_flooded(int fd)
{
	struct stat file;

	if (fstat(fd, &file) != 0 || (size_t)file.st_size <= memory_limit())
		return false;
	warning("SCRIPT is stopped, as what it wrote is larger than the limit of memory");
	return true;
}

static int write_jobs(const struct plan *plan, struct batch batch)
{
	struct output jobs = { .fd = open_temporary(), .name = "the round's jobs" };

	plan_write(plan, batch.jobs, batch.count, batch.round, &jobs);
	output_flush(&jobs);
	buf_free(&jobs.buf);
	return rewound(jobs.fd);
}

/* Its streams are files, so that we do nothing while jobs are timed. */
bool script_run(struct script script, struct results *results, struct batch batch)
{
	struct process_streams streams = { write_jobs(results->plan, batch), open_temporary(),
					   open_temporary() };
	double started = now(), hangs_at = started + HANG_RATIO * *script.longest + 1;
	double deadline = script.is_patient ? MAX(script.deadline, hangs_at) : script.deadline;
	enum ending ending;
	struct child child;
	off_t passed = 0;

	fcntl(streams.err, F_SETFL, O_APPEND);
	show_progress(&script);
	child_start_script(&child, script.text, streams);
	for (;;) {
		ending = child_await(&child, MIN(now() + 1, deadline));
		if (!stop_signal()) /* Ctrl-C reaches SCRIPT too */
			pass_on(streams.err, &passed);
		if (ending != TIMED_OUT || now() >= deadline)
			break;
		if (is_flooded(streams.out) || is_flooded(streams.err)) {
			ending = ENDED_BY_ITSELF;
			break;
		}
		show_progress(&script);
	}

	double ended = now();
	int status = child_finish(&child, SIGTERM);

	close(streams.in);
	close(streams.err);
	if (ending == ENDED_BY_ITSELF && !stop_signal()) {
		*script.longest = MAX(*script.longest, ended - started);
		answer_take(results, batch, input_from_fd(rewound(streams.out), "SCRIPT's answer"),
			    status);
		return true;
	}
	close(streams.out);
	if (*script.longest == 0 || ended < hangs_at || stop_signal())
		return false;
	answer_hang(results, batch, ended - started, *script.longest);
	return true;
}
