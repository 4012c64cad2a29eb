/*
 * Recording a job with perf. It attaches to the job before exec, and does not wrap it, so the job's
 * times, memory and exit status stay its own.
 */
#pragma once

#include "common/proc/tree.h"

#define PERF_DATA_NAME "perf.data"

struct perf_request {
	unsigned hertz;
	const char *event; /* NULL leaves it to perf */
	bool by_dwarf;     /* and not by frame pointers */
};

/* Returns once perf, as the tree's recorder, follows the stopped leader. Dies with advice if not.
 */
void perf_attach(struct tree *tree, const char *folder, struct perf_request request);

/* Mends a finished recording so that perf can unwind it by DWARF. Leaves any other file alone. */
void perf_clear_maps_at_exec(const char *folder);

/* Waits for perf to finish its file. Dies if perf failed. */
void perf_finish(struct tree *tree, const char *folder);
