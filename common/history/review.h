/* What the parts of series_judge share. */
#pragma once

#include "common/history/history_store.h"

/* Places are those of points; in a finding they are commits. */
struct review {
	struct series *series;
	const struct history *history;
	const struct point *points;
	const size_t *commits;
	size_t count;
	const struct course *course;
	size_t recent;
	bool has_stopped;
	ARRAY(struct change) changes;
	struct buf note; /* for the last finding */
};

/* Two levels as a comparison. */
struct judgement judge_levels(const struct metric *metric, double before, double after);

/* For a series that has points: sets `has_stopped`, and adds its levels and changes. */
void review_changes(struct review *review);
