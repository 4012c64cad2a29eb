/* Jobs, each once for each side, with the checkout that it runs in. */
#pragma once

#include "cmd/job-checkout/build.h"
#include "common/io/cli.h"
#include "common/stream/jobs.h"

struct side {
	const char *variant, *commit;
};

/* It starts zeroed but for its first members, and is never freed. */
struct sided_jobs {
	const struct repository *repository;
	ARRAY(struct side) sides; /* none for jobs that are built where they are */
	const char *build, *pins; /* in place of the jobs' own; or NULL */
	const char *pin_source;

	struct header header; /* the input's, with the columns that we set */
	size_t variant, at[JOB_COLUMN_COUNT];
	ARRAY(struct sided_job) jobs;
	ARRAY(struct checkout) checkouts;
	struct intern wanted, entries;
	ARRAY(size_t) checkout_of; /* for each that is wanted */
	struct arena arena;
};

void sided_jobs_read(struct sided_jobs *all, struct tsv_reader *in);

/* After the checkouts have been built. */
void sided_jobs_write(struct sided_jobs *all);
