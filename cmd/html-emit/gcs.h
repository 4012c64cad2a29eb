/* What the charts need of each row of gc-filter(1). */
#pragma once

#include "common/pipe/tsv_reader.h"

/* Generations 0 to 2, and one for any other. */
enum { GENERATIONS = 4 };

/* What was not measured is NAN. */
struct gc {
	double number, start_ms, pause_ms, before_bytes, after_bytes, allocated_bytes;
	size_t generation, kind, run;
};

struct gcs {
	ARRAY(struct gc) list;
	struct intern kinds; /* such as "blocking, AllocSmall" */
	struct intern runs;  /* each named by its labels and, if there are several, its file */
	size_t unfinished;   /* rows without a start or a pause */
	bool several_files;
	struct gc_columns {
		size_t status, number, generation, type, reason, start, pause, before, after,
			allocated;
	} at;
	struct buf name;
};

bool is_gcs(const struct tsv_reader *in);

struct gcs gcs_start(const struct tsv_reader *in, bool several_files);

/* Adds the current row unless it is a bad result or unfinished. Returns its pause, or -1. */
double gcs_add_row(struct gcs *gcs, const struct tsv_reader *in);

void gcs_free(struct gcs *gcs);
