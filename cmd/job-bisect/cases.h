/* The job and the two commits that belong to a regression. */
#pragma once

#include "cmd/job-bisect/measure.h"
#include "common/gate/regression.h"

/* It is never freed. */
struct jobs {
	struct header header;
	size_t labels, variant, commit;
	ARRAY(struct view *) rows;
	struct arena arena;
};

struct jobs jobs_read(struct tsv_reader *in);

/* What they point to is never freed. */
struct ends {
	const char *good, *bad;
	const char *why; /* there are none */
};

/* Also writes the job, and tells the measurer which of its figures to follow. */
struct ends follow_regression(struct measurer *measurer, const struct jobs *jobs,
			      const struct regressions *regressions,
			      const struct regression *regression);
