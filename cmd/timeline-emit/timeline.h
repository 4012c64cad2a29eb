/* The events of a timeline, in Google's Trace Event format. Times are in milliseconds here. */
#pragma once

#include "common/pipe/tsv_reader.h"

/* The format's `ph`. */
enum phase {
	SLICE = 'X', /* this and the next two must nest within their thread */
	SLICE_BEGIN = 'B',
	SLICE_END = 'E',
	SPAN_BEGIN = 'b', /* these two are paired by id, and may overlap freely */
	SPAN_END = 'e',
	INSTANT = 'i',
	COUNTER = 'C',
	METADATA = 'M',
};

/* A row of the viewer. The format calls it a thread, and its group a process. */
struct track {
	size_t pid, tid;
};

/* It starts zeroed. */
struct timeline {
	struct buf json;
	struct intern places; /* groups and tracks; the id of each is its number plus 1 */
	uint64_t spans;
	struct buf key, text; /* scratch */
};

/* The track of that name in the group of that name. Each is made when it is first asked for. */
struct track timeline_track(struct timeline *timeline, struct view group, struct view name);

/* An event is begun, and then given any further members. */
void event_begin(struct timeline *timeline, enum phase phase, struct track track, struct view name,
		 double time_ms);
void event_add_duration(struct timeline *timeline, double duration_ms);

/* Gives the row's cells as the event's details. */
void event_add_row(struct timeline *timeline, const struct tsv_reader *in);

/* An interval that may overlap others, with the row as its details. A NAN duration never ends. */
void timeline_add_span(struct timeline *timeline, struct track track, struct view name,
		       double start_ms, double duration_ms, const struct tsv_reader *in);

void timeline_add_count(struct timeline *timeline, struct track track, struct view name,
			double time_ms, struct number value);

/* Writes the whole document to standard output. */
void timeline_write(const struct timeline *timeline);
