/* Follows one process's GC events and gives back its GCs, in the order that they started. */
#pragma once

#include "cmd/gc-filter/gc.h"
#include "common/dotnet/events.h"

/* The managed threads, stopped by GCSuspendEEBegin and GCSuspendEEEnd until GCRestartEEEnd. */
struct suspension {
	bool open;
	uint64_t tid; /* which writes all three events */
	double begin_ms, stopped_ms;
	bool has_gc; /* whether a GC has started in it */
};

/* Gets each GC that ended, with the one that started before it. */
struct gc_reporter {
	void (*report)(void *context, const struct gc *gc, const struct gc *previous);
	void *context;
};

/* Starts zeroed but for `reporter`, and ends with tracker_report. */
struct tracker {
	struct gc_reporter reporter;

	/* Either one GC, or a background GC and those that have started since. */
	ARRAY(struct gc) gcs;
	struct gc previous;
	struct suspension for_gc, for_background;
	struct allocation_ticks ticks;
	bool has_gcs, has_whole_gcs;
	uint64_t incomplete; /* GCs left out for lack of a start or an end */
};

/* Whether an event of the runtime provider shows that the GC keyword was on. */
bool is_gc_event(uint64_t id);

void tracker_add(struct tracker *tracker, struct events *in);

/* Events were lost here, so a later one must not be paired with an earlier. */
void tracker_skip_gap(struct tracker *tracker);

/* Reports the GCs that have ended, and forgets all. */
void tracker_report(struct tracker *tracker);
