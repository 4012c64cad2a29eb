/*
 * Under --only gc, allocation ticks, which are most of a verbose trace, are summed by process, kind
 * and heap. Sums start zeroed and end with ticks_finish.
 *
 * A sum needs no order among its ticks, only to know which come before it. So ticks can pass the
 * sorter by, and wait in a few lanes, each of them in order.
 */
#pragma once

#include "cmd/nettrace-to-tsv/rows.h"

enum { TICK_SLOTS = 1024, TICK_LANES = 16, LANE_TICKS = 4096 };

struct tick_sum {
	const struct event_kind *kind; /* NULL in a free slot */
	uint64_t pid, bytes, heap_and_kind;
};

struct waiting_tick {
	int64_t time_ns;
	uint64_t number;
	struct tick_sum amount;
};

struct lane {
	struct waiting_tick *ticks; /* a ring */
	size_t added, taken;
	int64_t last_ns;
};

struct tick_sums {
	struct tick_sum slots[TICK_SLOTS];
	uint16_t used[TICK_SLOTS];
	size_t used_count, last_slot;
	struct lane lanes[TICK_LANES];
	size_t lane_count, last_lane;
};

/* Takes a GCAllocationTick in the order of the file. If this is false, sort it and add it. */
bool ticks_hold(struct tick_sums *sums, const struct rows *rows, const struct event *tick);

/* Takes one in time order. One that is too short to sum is written as it is. */
void ticks_add(struct tick_sums *sums, struct rows *rows, const struct event *tick);

/* Writes each sum of the ticks before that event as a tick at its time, and starts again. */
void ticks_write(struct tick_sums *sums, struct rows *rows, const struct event *next);

/* Writes what is left, no earlier than that time. */
void ticks_finish(struct tick_sums *sums, struct rows *rows, int64_t time_ns);
