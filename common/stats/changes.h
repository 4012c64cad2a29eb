/* Finding the levels of a series, and the steps and drifts between them. See tsv-changes(1). */
#pragma once

#include "common/stats/levels.h"

/* Starts zeroed, can be used again, and ends with course_free. */
struct course {
	ARRAY(struct level) levels; /* neighbours may differ by less than the margin */
	ARRAY(struct change) changes;
	size_t strays;    /* last points that have left the level, but are too few to make one */
	double blind_pct; /* a smaller step, even in the middle, would be lost in the noise */
};

/* Takes linear time. A series that is too short has no levels. */
void course_find(struct course *course, const struct point *points, size_t count,
		 struct terms terms);

void course_free(struct course *course);
