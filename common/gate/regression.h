/* The regressions of a comparison, from job-gate or tsv-changes, and the jobs that they are of. */
#pragma once

#include "common/compare/comparison.h"

struct regression {
	struct view *cells; /* its whole row */
	uint64_t line;
	struct view metric;
	struct traits traits;
	struct judgement figures;
};

/* It is never freed. */
struct regressions {
	struct header header; /* of the comparison */
	size_t keys;          /* the columns before `metric`, which name the case */
	ARRAY(struct regression) all;
	struct arena arena;
};

/* Leaves out those that pass, as an old or accepted change does. Dies if this is no comparison. */
struct regressions regressions_read(const char *path);

/* The key that a label of the jobs became, or NOT_FOUND. */
size_t regressions_find_key(const struct regressions *regressions, struct view label);

/* Whether a job agrees with the regression in every label that both have, but for `variant`. */
bool regression_is_of(const struct regressions *regressions, const struct regression *regression,
		      const struct header *jobs, const struct view *job);

/* Its candidate. A history has no sides, so there it is empty. */
struct view regression_variant(const struct regressions *regressions,
			       const struct regression *regression);
