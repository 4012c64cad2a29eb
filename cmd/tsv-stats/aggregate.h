/* One figure, such as sum:bytes, worked out for every group of rows. Nothing is freed. */
#pragma once

#include "cmd/tsv-stats/sums.h"
#include "common/pipe/tsv_reader.h"

enum function {
	COUNT,
	SUM,
	MEAN,
	MINIMUM,
	MAXIMUM,
	PERCENTILE,
	STDDEV,
	GEOMEAN,
	DISTINCT,
	FIRST_TEXT
};

struct aggregate {
	enum function function;
	double percent;
	struct view function_name;
	const char *column_name; /* NULL for a count of rows */
	size_t column;

	/* Where aggregates need the same work done, the first of them does it for all. */
	size_t reader, gatherer; /* their places; a count of rows has the reader NOT_FOUND */

	struct intern texts, sightings; /* for DISTINCT: cells, and which groups had each */

	/* The function's own array has an item for each group. */
	ARRAY(uint64_t) counts; /* for FIRST_TEXT, its number in `texts` plus one */
	ARRAY(struct total) totals;
	ARRAY(struct number) extremes;
	ARRAY(struct numbers) lists;
	ARRAY(struct spread) spreads;
	ARRAY(struct logs) logs;
};

/* One column of some rows, as an aggregate needs it. It starts zeroed. */
struct parsed_cells {
	ARRAY(struct number) numbers; /* NAN for an empty cell */
	ARRAY(struct view) texts;
	struct arena arena;
};

void parsed_cells_clear(struct parsed_cells *cells);

/* Whether an operand is an aggregate, and if so sets it up. It borrows the word. */
bool aggregate_parse(const char *word, struct aggregate *aggregate);

/* Finds the columns of all the aggregates. */
void aggregates_bind(struct aggregate *aggregates, size_t count, const struct tsv_reader *in);

/* Adds the name of its output column, such as sum_bytes. */
void aggregate_add_name(struct buf *to, const struct aggregate *aggregate,
			const struct tsv_reader *in);

/* Groups are numbered from 0 in the order that they are started. */
void aggregate_start_group(struct aggregate *aggregate);

/* Adds the current row's cell. Any thread may call this. */
void aggregate_read(const struct aggregate *aggregate, const struct tsv_reader *in,
		    struct parsed_cells *cells);

/* Takes in the first `count` rows, each into its group. `all` has each aggregate's cells. */
void aggregate_take(struct aggregate *aggregate, const struct parsed_cells *all,
		    const size_t *groups, size_t count);

/* Of the aggregate at that place. NAN if the group has no value. */
struct number aggregate_result(const struct aggregate *all, size_t place, size_t group);

/* The first cell of the group that is not empty. */
struct view aggregate_first_text(const struct aggregate *aggregate, size_t group);
