/* Stored results as a history: a series for each case and metric, along a column of commits. */
#pragma once

#include "common/compare/columns.h"
#include "common/compare/metric.h"
#include "common/stats/changes.h"
#include "common/stats/numbers.h"

struct history_options {
	struct column_options columns; /* `by` is the column of commits */
	struct metric_options metrics;
	uint64_t recent; /* 0 for the default */
};

/* The entries of an option table for a struct history_options. */
#define HISTORY_OPTIONS(options)                                                            \
	{ "along", 0, "COLUMN", "the column of commits or dates, oldest first",             \
	  CLI_TEXT(&(options).columns.by) },                                                \
		COLUMN_OPTIONS((options).columns),                                          \
		{ "recent", 0, "N", "how many of the last commits are recent (default 10)", \
		  CLI_COUNT(&(options).recent, 1, UINT32_MAX) },                            \
		THRESHOLD_OPTION((options).metrics), FLOOR_OPTION((options).metrics),       \
		HIGHER_OPTION((options).metrics), ZERO_OK_OPTION((options).metrics)

/* All of the input, held in memory. A commit is its place in history, from 0 for the oldest. */
struct history {
	struct columns columns; /* `keys` name a case, and `by` a commit */
	bool is_ratios;         /* of comparisons: a value is cand / base, and has no unit */
	size_t commit_count;
	size_t first_recent; /* a commit */
	struct history_store *store;
};

/* One metric of one case. It starts zeroed, is filled by history_next, and ends with series_free.
 */
struct series {
	struct view key;      /* the case, as key_add makes it of columns.keys */
	struct metric metric; /* its name is empty if the case never measured anything */

	ARRAY(struct point)
	points;                 /* one for each commit that was measured; a sample is a process */
	ARRAY(size_t) commits;  /* of those points, ascending */
	ARRAY(size_t) failures; /* the commits in which a run of the case failed, ascending */
	struct course course;   /* the levels and changes, as places among the points */

	struct buf doubt; /* why the series cannot be called unchanged, such as being too short */
	struct buf note;  /* what else its points do not show, such as failed runs */

	size_t next_case, next_track; /* private, as is the rest */
	struct numbers scratch;
	ARRAY(double) samples;
};

/* Reads every row, and closes the reader. The options must outlive the history. */
struct history history_read(struct tsv_reader *in, const struct history_options *options);

/* Moves to the next series, in the order of the input, and finds its changes. False at the end. */
bool history_next(const struct history *history, struct series *series);

/* The cell that names a commit. */
struct view history_commit(const struct history *history, size_t commit);

/* A change as a comparison of its levels: a regression, an improvement, or a suspect drop to 0. */
struct judgement change_judge(const struct series *series, const struct change *change);

/* Whether a change is recent and still stands. Such a regression fails the build. */
bool change_is_current(const struct history *history, const struct series *series,
		       const struct change *change);

void series_free(struct series *series);
void history_free(struct history *history);
