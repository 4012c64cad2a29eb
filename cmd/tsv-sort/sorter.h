/* A stable sort of any number of records: in memory, and by way of temporary files beyond that. */
#pragma once

#include "common/pipe/tsv_writer.h"

/* Records, one after another. */
struct block {
	char *at;
	size_t len, count;
};

/* It starts zeroed. */
struct sorter {
	ARRAY(struct block) blocks;
	size_t count, size;            /* of the records in them, and what it takes to sort those */
	ARRAY(struct sorted_run) runs; /* what came before them, on disk */
};

/* Takes over the block, which is released with free. */
void sorter_add(struct sorter *sorter, struct block block);

/* Writes the rows in order, and frees the sorter. */
void sorter_finish(struct sorter *sorter, struct tsv_writer *out);
