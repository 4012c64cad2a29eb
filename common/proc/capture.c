#include "common/proc/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/time.h>
#include <unistd.h>

#include "common/io/output.h"
#include "common/io/seal.h"
#include "common/proc/process.h"

enum {
	KEPT_AT_EACH_END = 16 << 10,
	READ_SIZE = 32 << 10, /* a read locks the pipe, so a longer one holds up the job */
	LONGEST_WRITE_US = 20000,
};

void close_once(int *fd)
{
	if (*fd != CLOSED)
		close(*fd);
	*fd = CLOSED;
}

struct capture capture_new(const char *name)
{
	return (struct capture){
		.name = name,
		.pipe = CLOSED,
		.job_end = CLOSED,
		.log = CLOSED,
		.relay = CLOSED,
		.drain = CLOSED,
		.excerpt = { .keep = KEPT_AT_EACH_END },
	};
}

int capture_open(struct capture *capture)
{
	int ends[2];

	if (capture->job_end != CLOSED)
		return capture->job_end;
	process_pipe(ends);
	capture->pipe = ends[0];
	capture->job_end = ends[1];
	return ends[1];
}

struct pollfd capture_event(const struct capture *capture)
{
	if (capture->unrelayed.len > 0)
		return (struct pollfd){ .fd = capture->relay, .events = POLLOUT };
	return (struct pollfd){ .fd = capture->pipe, .events = POLLIN };
}

static void only_interrupt(int number)
{
	(void)number;
}

/*
 * A reader that stalls must not hold up the timeout. O_NONBLOCK would also reach the other
 * programs that share the descriptor, so a timer cuts the write short instead.
 */
static ssize_t write_briefly(int fd, struct view bytes)
{
	const struct timeval period = { .tv_usec = LONGEST_WRITE_US };
	ssize_t count;

	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = only_interrupt }, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, NULL);
	count = seal_write(fd, bytes);
	setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
	return count;
}

static void relay(struct capture *capture)
{
	struct buf *waiting = &capture->unrelayed;
	ssize_t count = write_briefly(capture->relay, buf_view(waiting));

	if (count >= 0) {
		waiting->len -= (size_t)count;
		memmove(waiting->at, waiting->at + count, waiting->len);
	} else if (errno == EPIPE) {
		/* The job meets the closed pipe at its next write, as it would without us. */
		waiting->len = 0;
		close_once(&capture->pipe);
	} else if (errno != EINTR && errno != EAGAIN) {
		die_errno("cannot write the command's %s", capture->name);
	}
}

static void take(struct capture *capture, struct view bytes)
{
	uint64_t before = capture->excerpt.total;

	if (capture->diversion)
		buf_add(capture->diversion, bytes);
	else
		excerpt_add(&capture->excerpt, bytes);
	/* Large pipes are rationed, so only a job that has shown the need gets one. */
	if (before < LARGE_PIPE && capture->excerpt.total >= LARGE_PIPE)
		capture->is_wide = fcntl(capture->pipe, F_SETPIPE_SZ, LARGE_PIPE) >= 0;
	if (capture->log != CLOSED && !write_all(capture->log, bytes))
		die_errno("cannot write %s.log", capture->name);
	if (capture->relay != CLOSED)
		buf_add(&capture->unrelayed, bytes);
	if (capture->watcher.see)
		capture->watcher.see(capture->watcher.context, bytes);
}

/* Throws away, without copying it, what is waiting and would not be kept. Returns how much. */
static size_t skip_middle(struct capture *capture)
{
	bool is_all_needed = capture->watcher.see || capture->diversion || capture->log != CLOSED ||
			     capture->relay != CLOSED;
	int waiting;
	ssize_t count;

	if (is_all_needed || ioctl(capture->pipe, FIONREAD, &waiting) != 0 ||
	    waiting <= KEPT_AT_EACH_END)
		return 0;
	if (capture->drain == CLOSED)
		capture->drain = open("/dev/null", O_WRONLY | O_CLOEXEC);
	count = splice(capture->pipe, NULL, capture->drain, NULL,
		       (size_t)waiting - KEPT_AT_EACH_END, 0);
	capture->excerpt.total += (size_t)MAX(count, 0);
	return (size_t)MAX(count, 0);
}

void capture_serve(struct capture *capture)
{
	char bytes[READ_SIZE];
	size_t skipped;
	ssize_t count;

	if (capture->unrelayed.len > 0) {
		relay(capture);
		return;
	}
	skipped = capture->is_wide ? skip_middle(capture) : 0;
	count = read(capture->pipe, bytes, sizeof bytes);
	capture->has_slack = capture->is_wide && skipped + (size_t)count < READ_SIZE;
	if (count > 0)
		take(capture, (struct view){ bytes, (size_t)count });
	else if (errno != EINTR)
		die_errno("cannot read the job's %s", capture->name);
}

void capture_free(struct capture *capture)
{
	close_once(&capture->pipe);
	close_once(&capture->job_end);
	close_once(&capture->log);
	close_once(&capture->drain);
	buf_free(&capture->unrelayed);
	excerpt_free(&capture->excerpt);
}
