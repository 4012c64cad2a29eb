/* Jobs, sorted into cases and their sides. */
#pragma once

#include "common/pipe/tsv_reader.h"
#include "common/stream/key.h"

struct job {
	struct view *cells; /* in the plan's columns */
	size_t case_number;
	size_t side; /* its place in the case; 0 is the base */
};

/* The jobs that differ only in `variant`. */
struct plan_case {
	ARRAY(size_t) sides; /* their numbers */
};

/* It is never freed. */
struct plan {
	struct header header; /* the input's, with `iteration` if that lacks it */
	size_t labels, variant, iteration;
	column_list keys;     /* the labels that name a case */
	column_list identity; /* those and `variant` */
	ARRAY(struct job) jobs;
	ARRAY(struct plan_case) cases;
	struct intern identities; /* of the jobs */
	struct arena arena;
};

/* `base` is NULL for base or baseline. Dies unless each case has it, and a candidate too. */
struct plan plan_of_jobs(struct tsv_reader *in, const char *base);

/* One case, whose variants are base, cand, cand2 and so on. */
struct plan plan_of_commands(struct cli_words commands);

static inline const struct job *plan_job(const struct plan *plan, size_t case_number, size_t side)
{
	return &plan->jobs.at[plan->cases.at[case_number].sides.at[side]];
}

/* Adds the numbers of a case's jobs to `order`, in an order drawn from random(3). */
void plan_shuffle(const struct plan *plan, size_t case_number, column_list *order);

/* Writes those jobs as a table, with the round's number in `iteration`. */
void plan_write(const struct plan *plan, const size_t *jobs, size_t count, uint64_t round,
		struct output *to);
