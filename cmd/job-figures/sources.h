/* Where a finished job may have left figures. */
#pragma once

#include "common/pipe/tsv_reader.h"

/* A row of the launcher's. */
struct run {
	const struct header *header;
	struct view *cells;
	ARRAY(size_t) files; /* that it wrote, as numbers among the written files */
};

/* It starts zeroed. */
struct written_files {
	struct intern paths;
	ARRAY(size_t) writers; /* how many runs may have written each */
};

/* Empty if the row has no such measure. */
struct view run_cell(const struct run *run, const char *name);

/* Finds the files that the command names, or that JMH writes unasked, if they changed since it
 * started. */
void run_find_files(struct run *run, struct written_files *all);

/* Whether the command has an option that tells a known harness to run benchmarks. */
bool run_asks_for_benchmarks(const struct run *run);

/* A word for sh that stands for its .NET traces, or NULL if it has none. */
const char *run_traces(const struct run *run);
