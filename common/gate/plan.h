/* Jobs, sorted into cases and their sides. */
#pragma once

#include "common/pipe/tsv_reader.h"
#include "common/stream/jobs.h"
#include "common/stream/key.h"

struct job {
	struct view *cells; /* in the plan's columns */
	size_t case_number;
	size_t side;                     /* its place in the case; 0 is the base */
	ARRAY(struct view *) iterations; /* the cells of each, from the first */
	struct buf command; /* unless empty, plan_write puts it in the place of the job's own */
};

/* The jobs that differ only in `variant`. */
struct plan_case {
	ARRAY(size_t) sides; /* their numbers */
	size_t least_rounds; /* up to the last iteration that differs from the first */
	struct buf command;  /* unless empty, plan_write puts it in the place of the job's own */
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

/* One case, whose variants are base, cand, cand2 and so on, or else the commands themselves. */
struct plan plan_of_commands(struct cli_words commands, bool are_names);

/* Gives that setting to each job that has none. */
void plan_set(struct plan *plan, enum job_column setting, const char *value);

/* A job's cell, or an empty one if there is no such column. */
struct view plan_setting(const struct plan *plan, const struct job *job, enum job_column setting);

static inline const struct job *plan_job(const struct plan *plan, size_t case_number, size_t side)
{
	return &plan->jobs.at[plan->cases.at[case_number].sides.at[side]];
}

/* Adds the numbers of a case's jobs to `order`, in an order drawn from random(3). */
void plan_shuffle(const struct plan *plan, size_t case_number, column_list *order);

/* Writes those jobs as a table. Rounds go through a job's iterations, and give their own number. */
void plan_write(const struct plan *plan, const size_t *jobs, size_t count, uint64_t round,
		struct output *to);
