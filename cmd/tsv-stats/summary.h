/* The groups of a table with their aggregates. Threads parse the rows, which are then taken in
 * order. */
#pragma once

#include "cmd/tsv-stats/aggregate.h"
#include "common/stream/key.h"

/* The caller sets the first three members and zeroes the rest. Nothing is freed. */
struct summary {
	column_list key_columns;
	ARRAY(struct aggregate) aggregates;
	size_t status; /* the column by which only rows that pass count, or NOT_FOUND */
	struct intern groups;
};

/* Reads all the rows. Without key columns there is one group, even if it has no rows. */
void summary_read(struct summary *summary, struct tsv_reader *in);
