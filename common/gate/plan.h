/* The jobs that make up a round. */
#pragma once

#include "common/pipe/tsv_reader.h"
#include "common/stream/key.h"

struct job {
	struct view *cells;  /* in the plan's columns */
	size_t group, place; /* its case, and where it stands among the case's jobs */
};

/* A case: the jobs that differ only in `variant`. */
struct group {
	ARRAY(size_t) jobs; /* the base comes first */
};

/* It is never freed. */
struct plan {
	struct header header; /* the input's, with `iteration` if that lacks it */
	size_t labels, variant, iteration;
	column_list keys;
	column_list identity; /* all labels but `iteration` */
	ARRAY(struct job) jobs;
	ARRAY(struct group) groups;
	struct intern identities; /* of the jobs */
	struct arena arena;
};

/* `base` is NULL for base or baseline. Dies unless each case has it, and a candidate too. */
struct plan plan_of_jobs(struct tsv_reader *in, const char *base);

/* One case, whose variants are base, cand, cand2 and so on. */
struct plan plan_of_commands(struct cli_words commands);

/* Writes the jobs of those cases, each case's in an order drawn from random(3). */
void plan_write(const struct plan *plan, const size_t *groups, size_t count, uint64_t round,
		struct output *to);
