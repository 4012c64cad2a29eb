/* Reading the rows of large files on several threads. See common/io/parallel.h. */
#pragma once

#include "common/pipe/tsv_reader.h"
#include "common/pipe/tsv_writer.h"

/* Calls tsv_next until it is false. `rows` has the header and line numbers of the whole. */
typedef void row_step(void *worker, struct tsv_reader *rows, struct tsv_writer *out);

/* As struct ordered_work. Any step but `work` may be NULL. */
struct row_work {
	const void *model;
	size_t size;
	row_step *work;
	size_t width; /* of the rows that it writes */
	void (*start)(void *worker);
	void (*finish)(void *worker);
	void (*stop)(void *worker);
};

/* Reads all the rows that remain, in all the files. */
void tsv_read_in_pieces(struct tsv_reader *in, struct row_work work);

/* Writes the header, and then what `step` makes of the rows, with its own copy of `context`. */
#define TSV_MAP(in, header, step, context)                                           \
	tsv_read_in_pieces(in, (struct row_work){ &(context), sizeof(context), step, \
						  .width = tsv_stdout(header).width })
