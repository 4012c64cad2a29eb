/* Running nettrace-to-tsv for a program that was given a trace in place of its events. */
#pragma once

#include "common/proc/feeder.h"

/* What a program needs of a trace. */
struct event_request {
	const char *subset; /* the values of nettrace-to-tsv's --only that will do, best first */
	bool every_event;   /* the subset is too little this time: take all events, with stacks */
	bool partial;       /* as nettrace-to-tsv's --partial */
};

static inline struct view subset_to_ask_for(const char *subsets)
{
	return (struct view){ subsets, strcspn(subsets, " ") };
}

/* The processes at work. Each is 0 if it is not needed. */
struct conversion {
	pid_t reader; /* nettrace-to-tsv, or that other sibling */
	struct feeder feeder;
	bool partial;
};

/* Whether these first bytes, 24 or all there are, are those of NetTrace or NetPerf. */
bool starts_as_trace(struct view start);

/* Opens a file of events, or a pipe that brings the events of a trace. "-" is standard input. */
struct input *conversion_open(struct conversion *conversion, const char *path,
			      struct event_request request);

/* Runs another sibling on the file at `path`, which `given` has peeked at. It closes `given`. */
struct input *conversion_start(struct conversion *conversion, struct input *given, const char *path,
			       const char *program);

/* Call at the end of the events. Dies unless the processes ended well. */
void conversion_finish(struct conversion *conversion, const char *name);
