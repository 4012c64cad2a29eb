/* Every row of both sides, held in memory, with its texts turned into numbers. */
#pragma once

#include "common/compare/columns.h"
#include "common/compare/work.h"
#include "common/stats/numbers.h"

enum { MAX_VARIANTS = 1000 };

struct row {
	uint32_t key;
	union {
		uint32_t run;       /* of a pass row */
		uint32_t complaint; /* of any other */
	};
	uint16_t variant;
	uint8_t status;
	bool idle; /* see schema_find_work */
};

/* Why a row did not pass; see describe_outcome. */
struct complaint {
	struct view message, errors;
};

/* Which rows are paired. Each file of a stream counts its own iterations. */
struct round {
	uint32_t file, iteration;
};

/* A table starts zeroed but for its first two members. It is never freed. */
struct sample_table {
	const struct columns *columns;
	bool is_paired;
	ARRAY(struct row) rows;
	ARRAY(struct round) rounds; /* of each row, if it is paired */
	ARRAY(struct complaint) complaints;
	struct numbers *values;   /* for each metric, a value for each row: NAN if not measured */
	struct numbers *doubtful; /* the same for each doubtful column */
	ARRAY(uint32_t) traits;   /* of each row, if there is such a column */
	ARRAY(uint32_t) work;     /* of each row, if it may be the launcher's */
	struct intern keys;       /* as key_add makes them */
	struct intern variants, runs, texts, statements; /* the last are `traits` cells */
	struct tally tally;                              /* of the rows */
};

static inline struct complaint complaint_of(const struct sample_table *table, const struct row *row)
{
	return table->complaints.at[row->complaint];
}

/* See work_of_row. */
static inline uint32_t work_of(const struct sample_table *table, size_t place)
{
	return place < table->work.len ? table->work.at[place] : WORK_SHOWN;
}

/* Adds all of a feed. Without a --by column, its rows are of the variant `side`. */
void sample_table_read(struct sample_table *table, struct feed *feed, const char *side);
