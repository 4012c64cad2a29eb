/* A history: a series for each case and metric, along a column of commits. */
#pragma once

#include "common/compare/columns.h"
#include "common/compare/comparison.h"
#include "common/stats/changes.h"
#include "common/stats/numbers.h"
#include "common/stats/segments.h"

struct history_options {
	struct column_options columns; /* `by` is the column of commits */
	struct metric_options metrics;
	struct cli_words fail_on;
	const char *suite; /* or NULL */
	uint64_t recent;   /* 0 for the default */
};

/* The entries of an option table for a struct history_options. */
#define HISTORY_OPTIONS(options)                                                                 \
	{ "along", 0, "COLUMN", "the column of commits or dates, oldest first",                  \
	  CLI_TEXT(&(options).columns.by) },                                                     \
		COLUMN_OPTIONS((options).columns),                                               \
		{ "recent", 0, "N", "how many of a case's last commits are recent (default 10)", \
		  CLI_COUNT(&(options).recent, 1, UINT32_MAX) },                                 \
		{ "suite", 0, "FILE", "take `accept` and `renamed` from this suite",             \
		  CLI_TEXT(&(options).suite) },                                                  \
		THRESHOLD_OPTION((options).metrics), FLOOR_OPTION((options).metrics),            \
		HIGHER_OPTION((options).metrics), LOWER_OPTION((options).metrics),               \
		ZERO_OK_OPTION((options).metrics), FAIL_ON_OPTION((options).fail_on)

/* Whether the gate has measured a change again. */
enum confirmation { CANNOT_CONFIRM, NOT_CONFIRMED, CONFIRMED };

/* A row of tsv-changes. Here a commit is its place in history, from 0 for the oldest. */
struct finding {
	struct judgement judgement;
	enum status status;
	struct remarks remarks;
	bool is_change;       /* or else it is about the whole series */
	struct change change; /* its places are commits */
	enum confirmation confirmation;
};

/* One metric of one case. */
struct series {
	struct view key;                /* the case, as key_add makes it of columns.keys */
	struct metric metric;           /* its name is empty if the case never measured anything */
	ARRAY(struct finding) findings; /* at least one; changes come first, the oldest first */
	ARRAY(struct level) levels;     /* their places are commits, and `end` is the last */
	place_list failures;            /* the commits in which a run failed, ascending */
	size_t first_recent;            /* a commit */

	const struct case_record *record; /* private, as is the rest */
	const struct track *track;        /* or NULL */
};

/* All of the input, held in memory and never freed. */
struct history {
	struct columns columns; /* `keys` name a case, and `by` a commit */
	bool is_ratios;         /* a value is cand / base, and has no unit */
	size_t commit_count;
	ARRAY(struct series) series; /* in the order of the input */
	struct history_store *store;
};

/* What a series measured. It starts zeroed, and can be used again. */
struct points {
	ARRAY(struct point) all; /* one for each commit that was measured; a sample is a process */
	place_list commits;      /* of those points, ascending */
	struct numbers scratch;  /* private, as is the rest */
	ARRAY(double) samples;
};

/* The cell that names a commit. */
struct view history_commit(const struct history *history, size_t commit);

void points_load(struct points *points, const struct series *series);
