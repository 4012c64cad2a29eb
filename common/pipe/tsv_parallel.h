/* Reading the rows of large files on several threads. See common/io/parallel.h. */
#pragma once

#include "common/pipe/tsv_reader.h"

/* The steps are those of struct ordered_work. */
struct row_work {
	void *context;
	void *(*start)(void *context);
	/* Calls tsv_next until it is false. `rows` has the header and line numbers of the whole. */
	void (*work)(void *worker, struct tsv_reader *rows);
	void (*finish)(void *worker);
	void (*stop)(void *worker); /* or NULL */
};

/* Reads all the rows that remain, in all the files. */
void tsv_read_in_pieces(struct tsv_reader *in, struct row_work work);
