/* A whole table in memory. */
#pragma once

#include "common/pipe/tsv_reader.h"

enum { MAX_TABLE_BYTES = 1 << 30 };

/* What a column's cells have in common. */
struct column_facts {
	bool has_cells; /* some are not empty */
	bool has_words; /* some are not numbers */
	bool varies;
};

struct table {
	const struct header *header;
	struct column_facts *facts;
	size_t rows;
	struct buf text;
	ARRAY(uint32_t) ends; /* of each cell in `text` */
};

/* The header must outlive the table. */
struct table table_start(const struct header *header);

/* Copies the reader's current row. Dies past MAX_TABLE_BYTES. */
void table_add_row(struct table *table, const struct tsv_reader *in);

/* Good until the table changes. The column NOT_FOUND is empty. */
struct view table_cell(const struct table *table, size_t row, size_t column);

/* NAN unless the cell is a number. */
struct number table_number(const struct table *table, size_t row, size_t column);

void table_free(struct table *table);
