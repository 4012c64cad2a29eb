/* Which threads are waiting, and for how long they wait for a lock. */
#pragma once

#include "common/dotnet/events.h"

/* A thread's latest wait for a lock. */
struct lock_wait {
	bool is_open;
	double start_ms;
	struct buf addresses, lock;
};

/* It starts zeroed. */
struct waits {
	struct intern threads;
	ARRAY(struct lock_wait) of_thread;
	size_t open_count;
};

/* Follows the event. Returns the wait that it ends, good until the next call, or NULL. */
const struct lock_wait *waits_follow(struct waits *waits, struct events *in, struct view addresses);

/* Whether the event's thread is between the start and the end of a wait for a lock. */
bool waits_for_lock(const struct waits *waits, const struct events *in);

void waits_free(struct waits *waits);

/* Whether a thread that has left managed code in this function waits there, and does no work. */
bool is_waiting_function(struct view function);
