/* One figure, such as sum:bytes, worked out for every group of rows. Never freed. */
#pragma once

#include "common/pipe/tsv_reader.h"
#include "common/pipe/tsv_writer.h"
#include "common/stream/numbers.h"

enum function { COUNT, SUM, MEAN, MINIMUM, MAXIMUM, PERCENTILE, DISTINCT };

struct aggregate {
	enum function function;
	double percent;
	struct view function_name;
	const char *column_name; /* NULL for a count of rows */
	size_t column;

	/* A cell is parsed once, by the first aggregate that needs its number. */
	struct aggregate *parser;
	struct number value;

	/* Aggregates that need the same facts about a column leave the first to gather them. */
	struct aggregate *gatherer;
	ARRAY(uint64_t) counts; /* one of these arrays has an item for each group */
	ARRAY(struct total) totals;
	ARRAY(struct number) extremes;
	ARRAY(struct numbers) lists;
	struct intern seen; /* each group's distinct cells */
	struct buf scratch;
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

/* Takes the current row into a group of each aggregate. */
void aggregates_take(struct aggregate *aggregates, size_t count, size_t group,
		     const struct tsv_reader *in);

void aggregate_put(struct tsv_writer *out, const struct aggregate *aggregate, size_t group);
