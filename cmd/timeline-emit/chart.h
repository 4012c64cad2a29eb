/* Turns each thread's CPU samples into a flame chart: a frame is a slice while samples show it. */
#pragma once

#include "cmd/timeline-emit/timeline.h"

/* By tid. They start zeroed, and end with charts_finish. */
typedef ARRAY(struct chart) chart_list;

struct cpu_sample {
	double time_ms, period_ms;
	struct view stack;
};

/* False if the sample is older than the track's last, and so has no place in its chart. */
bool charts_add(chart_list *charts, struct timeline *timeline, struct track track,
		struct cpu_sample sample);

/* Ends the slices that are still open. */
void charts_finish(chart_list *charts, struct timeline *timeline);
