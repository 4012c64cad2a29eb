/*
 * Who holds the monitor that a thread of a live .NET process waits for. The runtime tells that only
 * when a wait begins, so it is read from the process's memory, which does not pause the process.
 */
#pragma once

#include "common/proc/procfs.h"

struct lock_wait {
	pid_t waiter, owner; /* threads, as the process numbers them */
	uint64_t sleeps;     /* how often the waiter has gone to sleep in its life */
};

typedef ARRAY(struct lock_wait) lock_waits;

/* There are none if we may not read the process's memory. End with free(waits.at). */
lock_waits read_lock_waits(pid_t process);

/* NULL if the thread waits for no lock. */
const struct lock_wait *lock_wait_of(lock_waits waits, pid_t thread);
