/*
 * Under --only gc, allocation ticks, which are most of a verbose trace, are summed by process, kind
 * and heap. Sums start zeroed and hold nothing to free.
 */
#pragma once

#include "cmd/nettrace-to-tsv/rows.h"

enum { TICK_SLOTS = 1024 };

struct tick_sums {
	struct tick_sum {
		const struct event_kind *kind; /* NULL in a free slot */
		uint64_t pid, bytes, heap_and_kind;
	} slots[TICK_SLOTS];
	uint16_t used[TICK_SLOTS];
	size_t used_count;
};

/* A GCAllocationTick that is too short to sum is written as it is. */
void ticks_add(struct tick_sums *sums, struct rows *rows, const struct event *tick);

/* Writes each sum as a GCAllocationTick at this time, and starts again. */
void ticks_write(struct tick_sums *sums, struct rows *rows, int64_t time_ns);
