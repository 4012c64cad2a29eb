/* Putting tables on the branch. */
#pragma once

#include "cmd/tsv-store/branch.h"
#include "common/pipe/tsv_reader.h"

/* What is stored with each row of a run. All are text; the last two may be NULL. */
struct run {
	const char *commit, *machine;
	const char *base;     /* the commit that a comparison had as its base */
	const char *confirms; /* set if the run checked a change, and is no point of the series */
};

/* Stores the rows as one new file. Each function closes the reader. */
void add_run(struct branch *branch, struct tsv_reader *in, struct run run);

/* Stores a file for each value of the column `commit`, unless the same file is there. */
void import_table(struct branch *branch, struct tsv_reader *in);

/* If the input is github-action-benchmark's data.js, adds it as such a table and returns true. */
bool convert_data_js(struct input *in, struct buf *table);
