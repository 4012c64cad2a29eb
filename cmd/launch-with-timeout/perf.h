/*
 * Recording a job with perf. It attaches to the job before exec, and does not wrap it, so the job's
 * times, memory and exit status stay its own.
 */
#pragma once

#include "common/proc/tree.h"

/* Returns once perf, as the tree's recorder, follows the stopped leader. Dies with advice if not.
 */
void perf_attach(struct tree *tree, const char *folder);

/* Waits for perf to finish its file. Dies if perf failed. */
void perf_finish(struct tree *tree, const char *folder);
