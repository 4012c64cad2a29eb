/* The rule that judges one metric of one case. tsv-diff(1) gives the reasons for it. */
#pragma once

#include "cmd/tsv-diff/metric.h"
#include "common/stream/numbers.h"
#include "common/stream/verdict.h"

/* What it takes to prove a change, which depends on how many are tested. */
struct proof {
	double level;   /* the highest p that proves */
	size_t samples; /* the fewest a side that can reach it */
};

/* A real that does not apply is NAN. */
struct judgement {
	enum verdict verdict;
	size_t n_base, n_cand;
	struct number base, cand, delta; /* medians, and cand - base */
	double margin, margin_pct;
	double low, high; /* the interval of the shift */
	double p;
	bool vanished; /* fell to zero, and that is not believed */
};

struct proof proof_among(size_t tests);

struct judgement judgement_without_samples(enum verdict verdict);

/* Judges the samples, of which either side may have none, and leaves them changed. */
struct judgement judge(const struct metric *metric, struct proof proof, bool zero_ok,
		       struct numbers *base, struct numbers *cand);

/* An amount as a percentage of the base; NAN if that is zero. */
static inline double percent_of_base(const struct judgement *judgement, double amount)
{
	return judgement->base.real == 0 ? NAN : amount / fabs(judgement->base.real) * 100;
}
