/* Chooses the event to fold, in one pass: cycles and page faults have no sum. */
#pragma once

#include "common/base/intern.h"
#include "common/io/pattern.h"

/* It starts zeroed but for the first two members, and ends with events_finish. */
struct events {
	struct pattern *pattern; /* or NULL for any event */
	bool merge;              /* take every event that matches */
	bool has_taken, has_exact;
	size_t latest;
	struct intern names;
	ARRAY(struct event) all;
};

enum event_use {
	EVENT_SKIPPED,
	EVENT_TAKEN,
	EVENT_REPLACES, /* taken, instead of all the samples taken so far */
};

/* The event taken is the one that the pattern names exactly, or else the first that it matches. */
enum event_use events_consider(struct events *events, struct view name);

/* Says which event was taken if there was a choice, and dies if there were events but no match. */
void events_finish(struct events *events);
