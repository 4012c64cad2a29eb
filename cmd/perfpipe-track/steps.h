/* What the steps of perfpipe-track share. */
#pragma once

#include "common/git/git.h"
#include "common/pipe/tsv_reader.h"
#include "common/proc/pipeline.h"
#include "common/report/reports.h"

struct track {
	const char *suite;
	const char *tip; /* the commit whose history is judged */
	struct reports reports;
	bool pushes;
	struct cli_words for_store, for_matrix, for_builds, for_gate, for_budget, for_terms,
		for_changes;
};

/* Each starts a pipeline. */
struct pipeline store_step(const struct track *track, const char *action);
struct pipeline jobs_step(const struct track *track);

/* Adds a stage that gives the jobs two sides, and writes them to jobs.tsv. */
void add_checkout(const struct track *track, struct pipeline *pipeline, const char *base,
		  const char *cand);

/* Runs the gate on jobs.tsv, into comparison.tsv and samples.tsv. */
int run_gate(const struct track *track);

/* Stores a file of the folder as a commit's results against a base. Dies if it cannot. */
void store_rows(const struct track *track, const char *file, const char *base, const char *commit,
		bool confirms);

/* Under --push. A refusal is trouble for the command, which goes on without pushing again. */
void push(struct track *track);

/* measure.c: HEAD, a REF, or the commits of A..B that have no results. Sets the tip. */
void measure_commits(struct track *track, const char *operand);

/* follow.c: both read changes.tsv. The first returns whether it stored anything. */
bool confirm_changes(struct track *track);
void bisect_changes(struct track *track);
