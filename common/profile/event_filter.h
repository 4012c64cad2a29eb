/* Chooses the event to sum, in one pass: cycles and page faults have no sum. */
#pragma once

#include "common/base/intern.h"
#include "common/io/pattern.h"
#include "common/stream/units.h"

struct event_wish {
	struct pattern *pattern; /* or NULL for any event */
	bool merge;              /* take every event that matches */
	bool first;              /* without a pattern, take the first and not the most telling */
};

/* It starts zeroed but for `wish`, and ends with event_filter_finish. */
struct event_filter {
	struct event_wish wish;
	const char *source; /* for messages, or NULL */
	size_t latest;
	int rank; /* of the event taken; 0 before there is one */
	MAP(struct event) all;
};

enum event_use {
	EVENT_SKIPPED,
	EVENT_TAKEN,
	EVENT_REPLACES, /* taken, instead of all the samples taken so far */
};

/* The event that the pattern names exactly is taken before any other that it matches. */
enum event_use event_filter_consider(struct event_filter *filter, struct view name);

/* Of the period of the event last considered. */
enum unit event_filter_unit(const struct event_filter *filter);

/* The name of the first event that is taken, or an empty one. */
struct view event_filter_taken(const struct event_filter *filter);

/* Dies if there were events but no match. With `tell`, says which was taken if there was a choice.
 */
void event_filter_finish(struct event_filter *filter, bool tell);

/* Of an event's period. */
enum unit event_unit(struct view name);

/* Whether it is from .NET's sampler. */
bool event_is_thread_sample(struct view name);

/* Whether it samples the time spent computing. */
bool event_is_cpu(struct view name);

/* Whether every sample of the event is a wait. */
bool event_is_wait(struct view name);
