/* What a rule is told, and what it concludes, about one metric of one case. */
#pragma once

#include <math.h>

#include "common/base/number.h"
#include "common/stats/verdict.h"

/* The chance of any false proof in one comparison. */
#define FALSE_PROOF_RATE 0.05

/* Leaves room for sums and differences. */
#define LARGEST_SAMPLE 1e300

struct terms {
	double threshold_pct;
	double floor; /* the least margin, in the metric's unit */
	bool higher_is_better;
	bool is_timed; /* a time or a rate, which may stall in any run */
};

/* A real that does not apply is NAN. */
struct judgement {
	enum verdict verdict;
	size_t n_base, n_cand;
	struct number base, cand, delta; /* medians, and cand - base */
	double pct, low_pct, high_pct;   /* the change and its interval */
	double margin, margin_pct;
	double p;
	size_t base_stalls,
		cand_stalls; /* if they set the verdict; `base` and `cand` are then means */
	bool shows_no_work;  /* see work_doubt */
	bool is_paired;      /* then `delta` and `pct` are medians of the rounds' own changes */
	bool vanished;       /* fell to zero, and that is not believed */
	bool owes_proof; /* rounds were run in order to decide it, so `inconclusive` is no answer */
	bool was_cut_off; /* and they were interrupted, or none was finished */
	bool is_past;     /* a change in a history that is old, undone or accepted */
};

static inline struct judgement judgement_without_samples(enum verdict verdict)
{
	return (struct judgement){
		.verdict = verdict,
		.base = number_of_real(NAN),
		.cand = number_of_real(NAN),
		.delta = number_of_real(NAN),
		.pct = NAN,
		.low_pct = NAN,
		.high_pct = NAN,
		.margin = NAN,
		.margin_pct = NAN,
		.p = NAN,
	};
}

/* An amount as a percentage of the base; NAN if that is zero. */
static inline double percent_of_base(const struct judgement *judgement, double amount)
{
	return judgement->base.real == 0 ? NAN : amount / fabs(judgement->base.real) * 100;
}
