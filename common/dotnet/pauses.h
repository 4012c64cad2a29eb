/* For each process, a clock that runs only while a GC has its threads paused. It starts zeroed. */
#pragma once

#include "common/dotnet/events.h"

struct pauses {
	MAP(struct pause_clock) clocks; /* by pid */
};

/* Takes each of the runtime's events, in time order. */
void pauses_add(struct pauses *pauses, struct events *in);

/* The clock's reading at the time of the latest event, or later. */
double paused_ms(const struct pauses *pauses, uint64_t pid, double time_ms);
