/* One of a job's output streams, on its way to the row, a watcher, a log and our own output. */
#pragma once

#include <poll.h>

#include "common/proc/excerpt.h"

enum { CLOSED = -1, LARGE_PIPE = 1 << 20 };

/* It is shown all the bytes, unless it is zeroed. */
struct watcher {
	void (*see)(void *context, struct view bytes);
	void *context;
};

struct capture {
	const char *name;     /* "stdout" or "stderr" */
	int pipe, job_end;    /* we hold both: the job is over when its processes are */
	int log, relay;       /* where copies go, or CLOSED; the relay is not ours to close */
	struct buf unrelayed; /* while any is left, the job waits as it would for a slow reader */
	struct excerpt excerpt;
	struct buf *diversion; /* if set, it gets the bytes in place of the excerpt */
	struct watcher watcher;
	bool is_wide;   /* the job has written so much that it got a large pipe */
	bool has_slack; /* and that was nearly empty at the last read */
	int drain;      /* /dev/null, once it is needed */
};

/* A capture with nothing open yet. It ends with capture_free. */
struct capture capture_new(const char *name);

/* Returns the end that the job writes to, which is the same each time. */
int capture_open(struct capture *capture);

/* What to wait for. The descriptor is CLOSED when there is nothing more to do. */
struct pollfd capture_event(const struct capture *capture);

/* Moves some bytes once that event has come, and never waits for long. Dies if a copy fails. */
void capture_serve(struct capture *capture);

void capture_free(struct capture *capture);

/* Closes the descriptor unless it is CLOSED, as it then becomes. */
void close_once(int *fd);
