/* Every row of both sides, held in memory, with its texts turned into numbers. */
#pragma once

#include "common/stats/numbers.h"
#include "common/stream/columns.h"

enum { MAX_VARIANTS = 1000 };

struct row {
	uint32_t key;
	union {
		uint32_t run;     /* of a pass row */
		uint32_t message; /* of any other */
	};
	uint16_t variant;
	uint8_t status;
	bool idle; /* see schema_find_work */
};

/* A table starts zeroed but for `columns`, which it borrows. It is never freed. */
struct sample_table {
	const struct columns *columns;
	ARRAY(struct row) rows;
	struct numbers *values;   /* for each metric, a value for each row: NAN if not measured */
	struct numbers *doubtful; /* the same for each doubtful column */
	ARRAY(uint32_t) traits;   /* of each row, if there is such a column */
	struct intern keys;       /* as key_add makes them */
	struct intern variants, runs, messages, statements; /* the last are `traits` cells */
	struct tally tally;                                 /* of the rows */
};

/* Adds all of a feed. Without a --by column, its rows are of the variant `side`. */
void sample_table_read(struct sample_table *table, struct feed *feed, const char *side);
