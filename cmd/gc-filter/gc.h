/* What a trace tells about one garbage collection, and its row in the gcs stream. */
#pragma once

#include "common/pipe/tsv_writer.h"
#include "common/stream/payload.h"

enum generation { GEN_0, GEN_1, GEN_2, GEN_LOH, GEN_POH, GEN_COUNT };
enum gc_type { GC_BLOCKING, GC_BACKGROUND, GC_FOREGROUND };

/* The names of GCStart's Type and Reason, from 0 up. The reasons are spelled as in PerfView. */
#define GC_TYPES "blocking background foreground"
#define GC_REASONS                                                                             \
	"AllocSmall Induced LowMemory Empty AllocLarge OutOfSpaceSOH OutOfSpaceLOH "           \
	"InducedNotForced Internal InducedLowMemory InducedCompacting LowMemoryHost PMFullGC " \
	"LowMemoryHostBlocking"

enum { COMMITTED_PARTS = 5 };

/* From GCHeapStats. */
struct heap_stats {
	size_t generations; /* 0 without the event, and 4 before .NET 5 added the POH */
	uint64_t size[GEN_COUNT];
	uint64_t promoted, pinned_objects;
};

/* From GCGlobalHeapHistory, and the sum of each heap's GCPerHeapHistory. */
struct heap_history {
	bool has_global;
	bool compacting;
	uint64_t tid; /* which writes all these events of one GC */
	uint64_t heaps, heaps_seen;
	size_t generations;
	uint64_t size_before[GEN_COUNT];
	uint64_t objects_before[GEN_COUNT], objects_after[GEN_COUNT]; /* sizes less free space */
	uint64_t fragmentation;
};

/* From the dynamic event CommittedUsage, written before and after a GC since .NET 8. */
struct committed {
	bool known;
	uint64_t part[COMMITTED_PARTS];
};

/* From GCAllocationTick, which only verbose traces have. */
struct allocation_ticks {
	bool known;
	uint64_t small, large; /* large includes pinned */
};

/* A time that is NAN was not in the trace. */
struct gc {
	uint64_t number, gen, type, reason;
	double start_ms, end_ms;
	double pause_start_ms, pause_ms, suspend_ms; /* of the suspension in which it started */
	double later_pause_ms, later_suspend_ms;     /* of a background GC's other suspensions */
	uint64_t end_tid;
	struct heap_stats stats;
	struct heap_history history;
	struct committed committed_before, committed_after;
	struct allocation_ticks ticks; /* between the GCHeapStats before this GC's, and its own */
};

static inline double whole_pause_ms(const struct gc *gc)
{
	return gc->pause_ms + gc->later_pause_ms;
}

void read_heap_stats(struct heap_stats *stats, struct payload *payload);
void add_heap_history(struct gc *gc, struct payload *payload);
void add_tick(struct allocation_ticks *ticks, struct payload *payload);

/* False for other dynamic events. */
bool read_committed(struct committed *committed, struct payload *payload);

struct tsv_writer start_gc_table(void);

struct gc_row {
	const struct gc *gc;
	const struct gc *previous; /* the GC that started before it, or a zeroed one */
	uint64_t events_lost;
	bool trace_cut;
};

void write_gc(struct tsv_writer *out, struct gc_row row);
