/* The table of --samples. It keeps its rows, to write them again if a later round adds a column. */
#pragma once

#include "common/stream/key.h"

/* It is never freed. */
struct samples {
	const char *path;    /* NULL keeps only the names */
	struct header names; /* in the order that they came */
	column_list labels, others;
	ARRAY(struct view) row; /* in the making, by the place of each name */
	ARRAY(struct kept_row) rows;
	size_t written;
	struct tsv_writer out;
	struct arena arena;
};

/* Creates the file, if there is a path. The table starts with the first `labels` of `jobs`. */
struct samples samples_open(const char *path, const struct header *jobs, size_t labels);

/* Sets a cell of the next row. */
void samples_put(struct samples *samples, struct view name, bool is_label, struct view cell);
void samples_end_row(struct samples *samples);

/* Brings the file up to date. */
void samples_flush(struct samples *samples);
void samples_close(struct samples *samples);
