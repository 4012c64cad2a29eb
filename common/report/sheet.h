/* A whole table in memory. */
#pragma once

#include "common/pipe/tsv_reader.h"
#include "common/stream/schema.h"

/* What a column's cells have in common. */
struct column_facts {
	bool has_cells; /* some are not empty */
	struct survey seen;
	bool varies;
};

struct sheet {
	const struct header *header;
	struct column_facts *facts;
	size_t rows;
	struct buf text;
	ARRAY(size_t) ends; /* of each cell in `text` */
};

/* The header must outlive the table. */
struct sheet sheet_start(const struct header *header);

/* Copies the reader's current row. */
void sheet_add_row(struct sheet *sheet, const struct tsv_reader *in);

/* Good until the table changes. The column NOT_FOUND is empty. */
struct view sheet_cell(const struct sheet *sheet, size_t row, size_t column);
