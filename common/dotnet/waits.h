/* Pairs the start of each wait with its end. Memory holds only the waits that are under way. */
#pragma once

#include "common/dotnet/events.h"
#include "common/dotnet/open_set.h"

enum wait_kind { LOCK_WAIT, BLOCKING_WAIT, AWAIT_WAIT, QUEUE_WAIT, WAIT_KINDS };

struct wait {
	struct opened link;
	enum wait_kind kind;
	uint64_t pid, tid;
	double start_ms;
	struct buf addresses;
	uint64_t lock, owner;   /* its address, and the thread that held it at the start; or 0 */
	uint64_t task, awaiter; /* the task that is waited for, and the awaiting method's own */
	void *data;             /* the caller's */

	/* An await's time is its own only while the awaited method is not at an await itself. */
	double own_ms, own_since_ms; /* the latter is NAN while it is not */
	uint64_t own_since_tid;
};

/* It starts zeroed. */
struct waits {
	struct open_set open[WAIT_KINDS];
	struct open_set awaiters; /* the awaits again, by awaiter */
	MAP(double) took_work_ms; /* by thread: when it last took work from the pool's queue */
	struct wait *ended;
};

/* At most one is set. A wait that has ended is good until the next call. */
struct wait_step {
	struct wait *begun, *ended;
};

struct wait_step waits_follow(struct waits *waits, struct events *in, struct view addresses);

/* Notes that the current event's thread has waited for a lock since before the trace. */
struct wait *waits_add_lock(struct waits *waits, struct events *in, uint64_t owner);

/* The wait for a lock, or the blocking wait, that a thread is in; or NULL. */
struct wait *wait_of_thread(const struct waits *waits, uint64_t pid, uint64_t tid);

/* The next await outwards and inwards in a chain of async methods, or NULL. */
struct wait *await_outside(const struct waits *waits, const struct wait *wait);
struct wait *await_inside(const struct waits *waits, const struct wait *wait);

/* How long a wait has lasted by that time, without what counts for the awaits inside it. */
double wait_own_ms(const struct wait *wait, double time_ms);

/* Whether a thread that has left managed code in this function waits there, and does no work. */
bool is_waiting_function(struct view function);

/* Whether the frame is the compiler's or the tracer's, and no part of what waits. */
bool is_plumbing(struct view function);

/* Whether a thread of the runtime or the host waits in this function for lack of work. */
bool is_idle_function(struct view function);
