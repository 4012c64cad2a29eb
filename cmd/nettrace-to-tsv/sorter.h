/*
 * Puts events in time order, keeping the order in which they came among equal times. What does not
 * fit in a fixed amount of memory waits in temporary files.
 */
#pragma once

#include "cmd/nettrace-to-tsv/event.h"

typedef ARRAY(struct run *) run_heap;

/* Set the first three members and zero the rest. */
struct sorter {
	void (*deliver)(void *context, const struct event *event);
	void *context;
	size_t room; /* the bytes that may wait in memory */

	run_heap runs;      /* oldest first */
	struct page *page;  /* that events are added to */
	struct run *open;   /* the run that the last event joined */
	int64_t open_until; /* that event's time */
	size_t memory;      /* of the runs that are not in files, and their pages */
	ARRAY(struct page *) spare_pages;
	uint64_t runs_made;
};

/* Copies the event, its payload and its stack. */
void sorter_add(struct sorter *sorter, const struct event *event);

/* Delivers every event that is not newer than `time_ns`. */
void sorter_release(struct sorter *sorter, int64_t time_ns);
