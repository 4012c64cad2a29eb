#include "common/stats/rule.h"

#include <float.h>

#include "common/base/alloc.h"
#include "common/stats/stalls.h"

/* How far past the margin an unproven change must be to be suspect, as a share of the base. */
static const double suspect_share = 0.2;

/* Or the sides must be apart by this many margins, and by this many times the range of each. */
static const double clear_margins = 2, clear_ranges = 2;

struct proof proof_among(size_t tests)
{
	double level = FALSE_PROOF_RATE / (double)MAX(tests, 1);

	return (struct proof){ level, samples_for_proof(level) };
}

/*
 * A change that is exactly on a limit does not exceed it, yet in binary 1.05 - 1 > 0.05. So a limit
 * is widened by its rounding error, though never so far that it would hide a step of an integer.
 */
static long double widened(long double limit, struct number base)
{
	double error = 4 * DBL_EPSILON * (fabs(base.real) + (double)limit);

	return limit + MIN(error, 0.01);
}

static long double exactly(struct number number)
{
	/* Converting 128 bits is slow, and seldom needed. */
	if (number.is_integer && fabs(number.real) >= EXACT_IN_DOUBLE)
		return (long double)number.integer;
	return number.real;
}

/*
 * The sorted samples as doubles. If some are too large for that, they are first measured from
 * `origin`, which keeps their differences exact.
 */
static struct sorted as_doubles(struct numbers *samples, const struct number *origin)
{
	for (size_t i = 0; origin && i < samples->len; i++)
		samples->reals[i] = number_subtract(numbers_get(samples, i), *origin).real;
	return (struct sorted){ samples->reals, samples->len };
}

static void set_interval(struct judgement *judgement, struct sorted x, struct sorted y,
			 double unseen)
{
	double low, high;

	if (!shift_interval(x, y, &low, &high))
		return;
	judgement->low_pct = percent_of_base(judgement, low - unseen);
	judgement->high_pct = percent_of_base(judgement, high + unseen);
}

/* Sets p and the interval, and returns the verdict that a change beyond the margin deserves. */
static enum verdict test(struct judgement *judgement, struct terms terms, struct evidence evidence,
			 struct sorted x, struct sorted y)
{
	double size = fabs(judgement->base.real);
	double unseen = size * evidence.allowance_pct / 100;
	double margin = (double)widened(judgement->margin + unseen, judgement->base);
	uint64_t up = pairs_above(x, y, margin);
	uint64_t down = pairs_above(y, x, margin);
	bool rose = judgement->delta.real > 0;
	bool worse = rose != terms.higher_is_better;

	judgement->p = rank_test_p(x.len, y.len, MAX(up, down));
	set_interval(judgement, x, y, unseen);
	if (judgement->p <= evidence.proof.level && rose == (up > down))
		return worse ? VERDICT_REGRESSION : VERDICT_IMPROVEMENT;

	double far = (double)widened(judgement->margin + suspect_share * size, judgement->base);
	double best_worse_by =
		terms.higher_is_better ? x.at[x.len - 1] - y.at[y.len - 1] : y.at[0] - x.at[0];

	if (worse && fabs(judgement->delta.real) > far && best_worse_by > far)
		return VERDICT_SUSPECT;

	double gap = terms.higher_is_better ? x.at[0] - y.at[y.len - 1] : y.at[0] - x.at[x.len - 1];
	double range = MAX(x.at[x.len - 1] - x.at[0], y.at[y.len - 1] - y.at[0]);

	if (MIN(x.len, y.len) > 1 && gap > clear_ranges * range &&
	    gap > widened(clear_margins * judgement->margin + unseen, judgement->base))
		return VERDICT_SUSPECT;
	return VERDICT_INCONCLUSIVE;
}

static struct number sort_for_median(struct numbers *samples)
{
	if (samples->len == 0)
		return number_of_real(NAN);
	if (samples->len == 1)
		return numbers_get(samples, 0);
	numbers_sort(samples);
	return numbers_sorted_percentile(samples, 50);
}

static void judge_both_sides(struct judgement *judgement, struct terms terms,
			     struct evidence evidence, struct numbers *base, struct numbers *cand)
{
	long double relative = fabsl(exactly(judgement->base)) * terms.threshold_pct / 100;
	long double margin = MAX(relative, terms.floor);

	judgement->margin = (double)margin;
	judgement->margin_pct = relative > terms.floor ? terms.threshold_pct
						       : percent_of_base(judgement, terms.floor);
	judgement->delta = number_subtract(judgement->cand, judgement->base);
	judgement->pct = percent_of_base(judgement, judgement->delta.real);
	if (evidence.varies) {
		const struct number *origin = base->exact || cand->exact ? &judgement->base : NULL;

		judgement->verdict = test(judgement, terms, evidence, as_doubles(base, origin),
					  as_doubles(cand, origin));
	} else {
		bool worse = (judgement->delta.real > 0) != terms.higher_is_better;

		long double unseen = fabsl(exactly(judgement->base)) * evidence.allowance_pct / 100;

		judgement->verdict = worse ? VERDICT_REGRESSION : VERDICT_IMPROVEMENT;
		if (fabsl(exactly(judgement->delta)) <= widened(margin + unseen, judgement->base))
			judgement->verdict = VERDICT_INCONCLUSIVE;
	}
	if (fabsl(exactly(judgement->delta)) <= widened(margin, judgement->base))
		judgement->verdict = VERDICT_SAME;
	if (evidence.varies && !base->exact && !cand->exact)
		stalls_judge(judgement, terms, evidence.proof.level, as_doubles(base, NULL),
			     as_doubles(cand, NULL));
}

struct judgement judge(struct terms terms, struct evidence evidence, struct numbers *base,
		       struct numbers *cand)
{
	struct judgement judgement =
		judgement_without_samples(base->len == 0 ? VERDICT_NEW : VERDICT_MISSING);

	judgement.n_base = base->len;
	judgement.n_cand = cand->len;
	judgement.base = sort_for_median(base);
	judgement.cand = sort_for_median(cand);
	if (base->len == 0 || cand->len == 0)
		return judgement;
	judge_both_sides(&judgement, terms, evidence, base, cand);
	judgement.vanished =
		!evidence.zero_ok && judgement.cand.real == 0 && judgement.base.real > terms.floor;
	if (judgement.vanished)
		judgement.verdict = VERDICT_SUSPECT;
	return judgement;
}
