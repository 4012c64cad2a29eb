/*
 * What the parts of history_read share. While rows are read, a commit is its number in
 * `order.names`; after that, its place in history. A text is its number in `texts`.
 */
#pragma once

#include "common/history/commit_order.h"
#include "common/history/known.h"
#include "common/history/series.h"

#define NO_COMMIT UINT32_MAX
#define NO_BASE UINT32_MAX
#define ALL_METRICS UINT32_MAX

struct sample {
	uint32_t commit;
	uint32_t run;       /* the same for the rows of one process */
	uint32_t statement; /* a text: the row's `unit` cell, a tab, and its `traits` cell */
	uint32_t base;      /* among the track's; or NO_BASE */
	double value;       /* until track_join_bases, the change from that base as a fraction */
};

/* A commit that perfpipe-track measured others against. */
struct base {
	uint32_t name; /* a text */
	double value;
};

/* The gate's verdict on two commits, whose names are texts. */
struct check {
	uint32_t from, to;
	enum verdict verdict;
	double pct;
};

/* What is known of one metric of one case. */
struct track {
	ARRAY(struct sample) samples;
	ARRAY(struct base) bases;
	ARRAY(struct check) checks;
	uint32_t metric;
	bool has_base;            /* some of its rows name one, so it can be measured again */
	double margin_pct;        /* the gate's, in the last of those */
	uint32_t unit_changed_at; /* the samples before this commit are dropped; or NO_COMMIT */
	uint32_t unjoined_at;     /* the last base that has no point of its own; or NO_COMMIT */
};

struct failed_run {
	uint32_t commit;
	uint32_t metric;  /* or ALL_METRICS */
	uint32_t message; /* a text */
	bool is_missing;  /* the base has this, and the commit does not */
	bool is_error;
};

/* A column's values in the last two commits that passed, in either order. */
struct last_values {
	struct numbers values[2];
};

struct case_record {
	ARRAY(struct track) tracks; /* in the order of their metrics */
	ARRAY(struct failed_run) failures;
	uint32_t last_commit, last_pass;
	uint32_t passes;              /* how many commits have a row that passed */
	struct last_values *doubtful; /* of each doubtful column */
	uint32_t first_run;           /* of the last commit that passed */
	size_t pooled;                /* a doubtful column that looks like a key, or NOT_FOUND */
};

/* What is known of a commit, by its number. */
struct commit_record {
	uint32_t machine; /* a text */
	bool has_pass, has_base;
};

struct history_store {
	const struct history_options *options;
	struct known known;
	struct commit_order order;
	ARRAY(struct commit_record) commits;
	size_t last_pass, last_with_base; /* the newest commits that have such a row; or 0 */
	MAP(struct case_record) cases;
	struct header metric_names;
	struct intern texts; /* the first is empty */
};

/* Fills the store and the columns from the rows, and closes the reader. */
void history_take_rows(struct history *history, struct tsv_reader *in);

/* The place of the commit that a text names, or NOT_FOUND. */
size_t history_find_commit(const struct history *history, uint32_t name);

/* Puts samples that are in the order of history on one scale, whatever their bases. */
void track_join_bases(struct track *track, const struct history *history, struct terms terms);

/* Adds the findings of a series, but for their status. */
void series_judge(struct series *series, const struct history *history, const struct points *points,
		  const struct course *course);

/* Sets the status of every finding, and says what would change it. */
void history_settle(struct history *history, const struct failing *failing);

/* Begins another remark. */
static inline struct buf *more(struct buf *remarks)
{
	return buf_separate(remarks, "; ");
}

/* Adds the words, and then the commit's name. */
void add_commit(struct buf *to, const char *words, const struct history *history, size_t commit);
