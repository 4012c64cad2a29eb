/* The profiles of one pair of jobs, recorded by turns. Regressions of the same jobs share them. */
#pragma once

#include "common/gate/plan.h"
#include "common/proc/pipeline.h"

enum side { BASE, CAND, SIDES };

enum subject { OF_TIME, OF_ALLOCATIONS, OF_WAITS };

/* It starts zeroed but for the first five, and is never freed. */
struct study {
	const struct plan *plan;
	const struct job *jobs[SIDES];
	enum subject subject;
	unsigned hertz;
	char *folder;

	char *runs[SIDES];      /* the folders, with a subfolder for each run */
	char *checkouts[SIDES]; /* the root of the sources */
	struct buf profiler;    /* what --trace auto chose */
	struct buf trouble;     /* why no more can be recorded */
	size_t rounds;
	double spent_s;
	double least_cpu_s[SIDES], least_idle_s[SIDES]; /* of any run */
};

/* Makes the folder anew. */
void study_start(struct study *study);

/* Records a run of each side, or sets `trouble`. */
void study_add_round(struct study *study, double deadline);

/* Whether that rise of wall time was mostly spent off the CPU. */
bool study_shows_waiting(const struct study *study, double rise_s);

/* Runs one of our programs, and opens the table that it wrote to `path`. Dies of its failure. */
struct tsv_reader *table_from(struct pipeline *pipeline, const char *path);
