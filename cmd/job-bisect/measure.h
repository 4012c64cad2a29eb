/* Measuring one case and metric at two commits, by job-checkout and job-gate. */
#pragma once

#include "common/base/intern.h"
#include "common/io/cli.h"
#include "common/stats/judgement.h"

/* Its last members start zeroed. What it points to is never freed. */
struct measurer {
	const char *folder; /* holds job.tsv, the one job to run */
	const char *metric, *pin_source;
	const char *build_timeout; /* or NULL */
	bool higher_is_better;
	struct cli_words gate_words;
	size_t parallel;
	double deadline;
	bool is_quiet;

	struct intern tried;    /* commits that have been built, or have failed to */
	ARRAY(char *) failures; /* for each of them: why it cannot be measured, or NULL */
};

struct measured {
	enum verdict verdict;
	double pct;      /* or NAN */
	double worse_by; /* the logarithm of the ratio, above 0 if it is worse; or NAN */
	const char *note;
};

/* Builds the first commit unless it has been tried and, while cores are free, the others too. */
void prepare(struct measurer *measurer, const char *const commits[], size_t count);

/* Why a commit does not build or run; NULL if nothing is known against it. */
const char *failure_of(const struct measurer *measurer, const char *commit);

/* `threshold_pct` is NAN for the job's own. The verdict is `failed` if a side does not build. */
struct measured measure(struct measurer *measurer, const char *base, const char *cand,
			double threshold_pct);

/* The same scale as `worse_by`. */
double worse_by(double pct, bool higher_is_better);
