/* Time for deadlines: seconds on a clock that never jumps. INFINITY is a deadline too. */
#pragma once

#include <math.h>
#include <poll.h>
#include <time.h>

#include "common/base/alloc.h"

static inline double timespec_seconds(struct timespec time)
{
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static inline double read_clock(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return timespec_seconds(time);
}

static inline double now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

/* As poll(2). It may return early, so ask the clock again. */
static inline int poll_until(struct pollfd *events, size_t count, double deadline)
{
	double wanted = deadline - now(), left = MAX(0, MIN(wanted, 3600));
	struct timespec limit = { .tv_sec = (time_t)left };

	limit.tv_nsec = (long)((left - (double)limit.tv_sec) * 1e9);
	return ppoll(events, count, &limit, NULL);
}
