/* Result rows whose columns are not known beforehand. It holds them all in memory. */
#pragma once

#include "common/stream/key.h"

/* The column in which job-figures lists the figures that job-gate judges by default. */
#define MAIN_METRICS_COLUMN "main_metrics"

/* The launcher's `stdout` and `stderr` are longer than this only if they were cut. */
enum { EXCERPT_SIZE = 32 << 10 };

/* It is never freed. */
struct row_table {
	struct header names; /* in the order that they came */
	column_list labels, others;
	ARRAY(struct view) row; /* in the making, by the place of each name */
	ARRAY(struct kept_row) rows;
	size_t written;
	struct tsv_writer out;
	struct arena arena;
};

/* The table starts with the first `labels` of `header`, and with `status` and `message`. */
struct row_table row_table_start(const struct header *header, size_t labels);

/* Each sets cells of the next row. The second takes all of a result row. */
void row_table_put(struct row_table *table, struct view name, bool is_label, struct view cell);
void row_table_put_all(struct row_table *table, const struct header *header,
		       const struct view *cells);
void row_table_end_row(struct row_table *table);

/* Changes a cell that a row has, before it is written. */
void row_table_set(struct row_table *table, size_t row, struct view name, struct view cell);

/* Whether it has columns that the header which it wrote lacks. */
static inline bool row_table_has_grown(const struct row_table *table)
{
	return table->out.width < table->names.width;
}

/* Writes the new rows; to another output than before, the header and all the rows. */
void row_table_write(struct row_table *table, struct output *to);
