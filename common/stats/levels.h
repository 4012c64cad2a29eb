/* The points of a series, its levels and its changes. */
#pragma once

#include "common/base/alloc.h"
#include "common/stats/judgement.h"

/* A point needs this many like it to make a level, and a series twice as many to be searched. */
enum { SHORTEST_LEVEL = 3, SHORTEST_SERIES = 2 * SHORTEST_LEVEL };

/* What was measured at one time: at least one sample, in ascending order. */
struct point {
	const double *samples;
	size_t count;
	double median;
};

/* The points from `start` up to `end`. Between two levels that do not touch, the series drifts. */
struct level {
	size_t start, end;
	double value;
};

/* A move that is larger than the margin. Its places are those of points. */
struct change {
	size_t at;                       /* the first at the new level */
	size_t last_before, first_after; /* it happened between these, whatever the noise */
	double before, after;
	bool is_drift;  /* it took several points */
	bool is_undone; /* the series has since come back to within the margin of `before` */
};

/* How far a level may move from `value` unreported. */
static inline double margin_at(struct terms terms, double value)
{
	return MAX(terms.floor, fabs(value) * terms.threshold_pct / 100);
}
