/* The figures of each run in the rows of gc-filter(1). */
#pragma once

#include "common/pipe/tsv_reader.h"

/* Generations 0 to 2, and one for any other. */
enum { GENERATIONS = 4 };

struct pauses {
	ARRAY(double) ms;
	double total_ms;
};

/* What was not measured is NAN. */
struct run {
	struct pauses all, of[GENERATIONS];
	double peak_bytes, allocated_bytes;
	double events_lost;
	bool is_cut;
};

struct gcs {
	MAP(struct run) runs;        /* by their labels and, if there are several, their file */
	ARRAY(size_t) run_of_row;    /* NOT_FOUND for a row that did not pass */
	size_t finished, unfinished; /* the latter lack a start or a pause */
	bool several_files;
	struct gc_columns {
		size_t status, labels, generation, type, reason, start, pause, before, after,
			allocated, lost, cut;
	} at;
	struct buf name;
};

bool is_gcs(const struct tsv_reader *in);

struct gcs gcs_start(const struct tsv_reader *in, bool several_files);

/*
 * Adds the current row, and returns its pause. So that they sort first and last, a row that did not
 * pass gives INFINITY and an unfinished GC -INFINITY.
 */
double gcs_add_row(struct gcs *gcs, const struct tsv_reader *in);
