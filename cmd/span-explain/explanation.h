/* All that a trace tells, but for the rows of its requests. */
#pragma once

#include "cmd/span-explain/places.h"
#include "cmd/span-explain/requests.h"
#include "common/pipe/tsv_writer.h"

struct old_lock {
	uint64_t waiter, owner; /* threads */
};

/* It starts zeroed, but for the waits for locks that are older than the trace and outlast it. */
struct explanation {
	ARRAY(struct old_lock) old_locks;
	struct places places;
	cause_map causes;
	double duration_ms, starved_ms, paused_ms;
	uint64_t requests, lost;
	size_t most_blocked;    /* threads of the pool at once */
	ARRAY(size_t) deadlock; /* methods that each wait for the next one's lock */
	bool has_waits, has_samples, is_cut;
	bool has_start; /* of the program */
	bool has_host;  /* so that the program is meant to wait */
};
