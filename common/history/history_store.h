/* What history_reader.c keeps for history_series.c. Its commits are numbers of `order.names`. */
#pragma once

#include "common/history/commit_order.h"
#include "common/history/history.h"

#define NO_COMMIT UINT32_MAX

struct sample {
	uint32_t commit;
	uint32_t run; /* the same for the rows of one process */
	double value;
};

/* The samples of one metric of one case, in the order of history. */
struct track {
	ARRAY(struct sample) samples;
	uint32_t metric;
	uint32_t passes_before;   /* the case's `passes` at the last sample */
	uint32_t unit_changed_at; /* the samples before this commit are dropped; or NO_COMMIT */
	uint32_t statement, unit; /* the last sample's `traits` and `unit` cells, among the texts */
};

struct failed_run {
	uint32_t commit;
	uint32_t message; /* among the texts */
};

/* A column's values in the last two commits that passed, in either order. */
struct last_values {
	struct numbers values[2];
};

struct case_record {
	ARRAY(struct track) tracks; /* in the order of their metrics */
	uint32_t last_commit, last_pass;
	uint32_t passes;                   /* how many commits have a row that passed */
	ARRAY(struct failed_run) failures; /* one for each commit that has any */
	struct last_values *doubtful;      /* of each doubtful column, while the rows are read */
	uint32_t first_run;                /* of the last commit that passed */
	size_t pooled; /* a doubtful column that looks like a key, or NOT_FOUND */
};

struct history_store {
	struct commit_order order;
	struct intern keys;
	ARRAY(struct case_record) cases;
	struct header metric_names;
	struct metric *metrics; /* for each of those names */
	struct intern texts;    /* the first is empty */
};
