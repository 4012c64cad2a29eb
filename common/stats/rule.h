/* The rule that judges two independent sets of samples. tsv-diff(1) gives the reasons for it. */
#pragma once

#include "common/stats/judgement.h"
#include "common/stats/numbers.h"

/* What it takes to prove a change, which depends on how many are tested. */
struct proof {
	double level;   /* the highest p that proves */
	size_t samples; /* the fewest a side that can reach it */
};

/* What is known of the samples beyond their values. */
struct evidence {
	struct proof proof;
	bool varies;  /* in some case; otherwise the metric is exact */
	bool zero_ok; /* a drop to zero is believed */
	/* How far the sides may differ unseen in the samples, as two launches of a program do. */
	double allowance_pct;
};

struct proof proof_among(size_t tests);

/* Judges the samples, of which either side may have none, and leaves them changed. */
struct judgement judge(struct terms terms, struct evidence evidence, struct numbers *base,
		       struct numbers *cand);
