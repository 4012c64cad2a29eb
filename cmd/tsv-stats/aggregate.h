/*
 * One figure, such as sum:bytes, worked out for every group of rows. Rows are read into a batch
 * and then taken in together, so that the cache misses of many groups overlap. Nothing is freed.
 */
#pragma once

#include "common/pipe/tsv_reader.h"
#include "common/stats/numbers.h"

enum function { COUNT, SUM, MEAN, MINIMUM, MAXIMUM, PERCENTILE, DISTINCT };

struct aggregate {
	enum function function;
	double percent;
	struct view function_name;
	const char *column_name; /* NULL for a count of rows */
	size_t column;

	/* Where aggregates need the same work done, the first of them does it for all. */
	struct aggregate *reader, *gatherer;

	struct number batch[INTERN_BATCH]; /* NAN for an empty cell */
	struct intern texts, sightings;    /* for DISTINCT: cells, and which groups had each */

	/* The function's own array has an item for each group. */
	ARRAY(uint64_t) counts;
	ARRAY(struct total) totals;
	ARRAY(struct number) extremes;
	ARRAY(struct numbers) lists;
};

/* Whether an operand is an aggregate, and if so sets it up. It borrows the word. */
bool aggregate_parse(const char *word, struct aggregate *aggregate);

/* Finds the columns of all the aggregates, which must not move afterwards. */
void aggregates_bind(struct aggregate *aggregates, size_t count, const struct tsv_reader *in);

/* Adds the name of its output column, such as sum_bytes. */
void aggregate_add_name(struct buf *to, const struct aggregate *aggregate,
			const struct tsv_reader *in);

/* Groups are numbered from 0 in the order that they are started. */
void aggregate_start_group(struct aggregate *aggregate);

/* Reads the current row into a place in the batch. */
void aggregate_read(struct aggregate *aggregate, size_t place, const struct tsv_reader *in);

/* Takes in the first `count` rows of the batch, each into its group. */
void aggregate_take(struct aggregate *aggregate, const size_t *groups, size_t count);

/* NAN if the group has no value. */
struct number aggregate_result(const struct aggregate *aggregate, size_t group);
