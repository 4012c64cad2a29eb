/* Turning each row into output that depends on no other row, on several threads. */
#pragma once

#include "common/pipe/tsv_reader.h"
#include "common/pipe/tsv_writer.h"

/* Calls tsv_next until it is false. It may run on many threads at once, each with its own rows. */
typedef void row_mapper(const void *context, struct tsv_reader *rows, struct tsv_writer *out);

/* Writes the header to standard output, and then what `map` makes of all the rows, in order. */
void tsv_map(struct tsv_reader *in, const struct header *header, row_mapper *map,
	     const void *context);
