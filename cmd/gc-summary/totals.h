/* The gcs stream, summed up for each kind of GC. */
#pragma once

#include "common/pipe/tsv_reader.h"

/* A GC is of several kinds. */
enum kind_name { EVERY_GC, GEN0, GEN1, GEN2, EPHEMERAL, BLOCKING_GEN2, BACKGROUND, KIND_COUNT };

/* Over the cells that are not empty. */
struct measure {
	size_t count;
	struct number sum, max;
};

struct kind {
	size_t count;
	struct measure *measure; /* by column */
	ARRAY(double) pauses;
};

/* Starts zeroed. */
struct totals {
	struct kind kind[KIND_COUNT];
	double first_start_ms, last_start_ms;
	double first_pause_ms, last_end_ms; /* when the first pause began and the last GC ended */
	bool has_several_runs; /* each has a clock of its own, so the times above are NAN */
	bool is_incomplete;    /* the trace was cut, or lost events */
	bool lacks_allocation; /* the estimates add up to less than nothing */
};

/* Sums up those of the `measures` that the input has. */
void read_totals(struct totals *totals, struct tsv_reader *in, const struct header *measures);
