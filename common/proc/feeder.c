#include "common/proc/feeder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/io/failure_line.h"
#include "common/io/output.h"
#include "common/proc/capture.h"
#include "common/proc/process.h"

struct transfer {
	void (*work)(struct input *from, int to);
	struct input *from;
	int to;
};

void copy_input(struct input *from, int to)
{
	for (struct view bytes; (bytes = input_peek(from, 1)).len > 0;
	     input_skip(from, bytes.len)) {
		if (write_all(to, bytes))
			continue;
		if (errno == EPIPE) /* the reader has stopped, and says why */
			return;
		die_errno("cannot copy %s", from->name);
	}
}

static void run_transfer(void *context)
{
	const struct transfer *transfer = context;

	transfer->work(transfer->from, transfer->to);
}

int feeder_start(struct feeder *feeder, struct input *from,
		 void (*work)(struct input *from, int to))
{
	int ends[2];

	process_pipe(ends);
	fcntl(ends[1], F_SETPIPE_SZ, LARGE_PIPE); /* a refusal only costs time */
	feeder->failure = mmap(NULL, sizeof *feeder->failure, PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (feeder->failure == MAP_FAILED || (feeder->pid = fork()) < 0)
		die_errno("cannot start a process");
	if (feeder->pid > 0) {
		close(ends[1]);
		return ends[0];
	}
	failure_leave_to_parent();
	signal(SIGPIPE, SIG_IGN);
	close(STDOUT_FILENO);
	close(ends[0]);
	from->keep_damage = false;
	if (attempt(run_transfer, &(struct transfer){ work, from, ends[1] })) {
		*feeder->failure = *last_failure();
		/* The reader may meet the cut first, and end the run with only that to say. */
		warning("%s", feeder->failure->message);
	}
	_exit(EXIT_FINE);
}

void feeder_finish(struct feeder *feeder, const char *name, bool partial)
{
	struct buf how = { 0 };
	int status;

	if (!feeder->pid)
		return;
	status = process_wait(feeder->pid);
	if (status != 0) {
		process_describe(&how, status);
		die("%s: the process that read it %s", name, buf_str(&how));
	}
	if (feeder->failure->source[0] || (feeder->failure->message[0] && !partial))
		die_of(feeder->failure);
	munmap(feeder->failure, sizeof *feeder->failure);
	*feeder = (struct feeder){ 0 };
}
