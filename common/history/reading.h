/* What the readers of results and of comparisons share. Each function is about the current row. */
#pragma once

#include "common/history/history_store.h"

struct reading {
	const struct history *history;
	const struct columns *columns;
	struct history_store *store;
	bool has_comparisons;
	struct comparison_columns comparison;
	size_t message, unit, machine, base, confirms; /* columns, or NOT_FOUND */
	column_list
		metrics; /* for each of columns->metrics, its number in the store; or NOT_FOUND */
	struct intern runs;
	uint32_t lone_runs;
	struct buf scratch;
	struct view *renamed; /* room for a row */

	struct feed_row row; /* the rest is about this row */
	struct case_record *record;
	uint32_t commit, run, statement;
};

/* NAN if it was not measured. */
double reading_value(const struct reading *reading, size_t column);

/* The cell as one of the store's texts. */
uint32_t reading_text(const struct reading *reading, size_t column);

void reading_find_commit(struct reading *reading);
void reading_add_failure(const struct reading *reading, size_t metric, bool is_missing);
void reading_add_pass(struct reading *reading);

/* Its number in the store, or NOT_FOUND if the options leave it out. */
size_t reading_find_metric(const struct reading *reading, struct view name, bool is_chosen);

struct track *track_of(struct case_record *record, size_t metric);
void reading_add_sample(const struct reading *reading, size_t metric, uint32_t base, double value);

void reading_add_comparison(struct reading *reading);
