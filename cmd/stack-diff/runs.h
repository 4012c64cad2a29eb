/* Makes runs of the recordings, each of which was read as a run of its own. */
#pragma once

#include "cmd/stack-diff/blame.h"
#include "common/profile/files.h"

/*
 * Joins the recordings of each run's working processes, and drops those of its helpers. Dies if
 * the runs cannot be compared.
 */
void join_runs(struct profile *profile, struct trimmed *trimmed, const struct profile_paths *paths);

/* Scales each run so that it weighs its side's total. */
void scale_runs(struct profile *profile, size_t base_runs, const double totals[2]);
