#include "common/stats/stalls.h"

#include "common/base/alloc.h"

/* Noise seldom reaches the larger size, so the bet on that is bolder. */
static const struct {
	double ratio, stake;
} sizes[STALL_SIZES] = { { 2, 0.7 }, { 4, 0.9 } };

/* Without a proof, it takes large stalls in this share of the runs to raise the alarm. */
static const double alarming_share = 0.15;

/*
 * One side leads in stalls by luck. So the lead that counts grows with the rounds, from a single
 * stall at first to this many standard deviations of a fair coin.
 */
enum { DEVIATIONS = 3, ROUNDS_TO_GROW = 200 };

/* A rate costs the time of one operation. This is its own inverse. */
static double cost_of(struct terms terms, double value)
{
	return terms.higher_is_better ? 1 / value : value;
}

static void count(size_t stalls[STALL_SIZES], double cost, double usual)
{
	for (size_t size = 0; size < STALL_SIZES; size++)
		stalls[size] += cost > usual * sizes[size].ratio;
}

void stalls_add_round(struct stalls *stalls, struct terms terms, double base, double cand)
{
	if (MIN(base, cand) <= terms.floor)
		return;
	count(stalls->base, cost_of(terms, base), cost_of(terms, cand));
	count(stalls->cand, cost_of(terms, cand), cost_of(terms, base));
	stalls->base_cost += cost_of(terms, base);
	stalls->cand_cost += cost_of(terms, cand);
	stalls->rounds++;
}

static double wealth_at(const struct stalls *stalls, size_t size)
{
	return exp((double)stalls->cand[size] * log1p(sizes[size].stake) +
		   (double)stalls->base[size] * log1p(-sizes[size].stake));
}

double stalls_evidence(const struct stalls *stalls)
{
	return (wealth_at(stalls, 0) + wealth_at(stalls, 1)) / STALL_SIZES;
}

static bool costs_more(struct terms terms, double base, double cand, double margins)
{
	return cand > base * (1 + margins * terms.threshold_pct / 100) &&
	       fabs(cost_of(terms, cand) - cost_of(terms, base)) > margins * terms.floor;
}

static bool candidate_leads(const struct stalls *stalls, size_t size)
{
	double base = (double)stalls->base[size], cand = (double)stalls->cand[size];
	double grown = MIN(1, (double)stalls->rounds / ROUNDS_TO_GROW);

	return cand - base > DEVIATIONS * grown * sqrt(cand + base);
}

bool stalls_outweigh(const struct stalls *stalls, struct terms terms, double margins)
{
	return (candidate_leads(stalls, 0) || candidate_leads(stalls, 1)) &&
	       costs_more(terms, stalls->base_cost / (double)stalls->rounds,
			  stalls->cand_cost / (double)stalls->rounds, margins);
}

static void set_means(struct judgement *judgement, const struct stalls *stalls, double base,
		      double cand)
{
	judgement->base = number_of_real(base);
	judgement->cand = number_of_real(cand);
	judgement->delta = number_of_real(cand - base);
	judgement->pct = percent_of_base(judgement, cand - base);
	judgement->low_pct = judgement->high_pct = NAN;
	judgement->is_paired = false;
	judgement->base_stalls = stalls->base[0];
	judgement->cand_stalls = stalls->cand[0];
}

void stalls_set_figures(const struct stalls *stalls, struct terms terms,
			struct judgement *judgement)
{
	set_means(judgement, stalls, cost_of(terms, stalls->base_cost / (double)stalls->rounds),
		  cost_of(terms, stalls->cand_cost / (double)stalls->rounds));
	judgement->p = MIN(1, 1 / stalls_evidence(stalls));
}

static double log_choose(size_t n, size_t k)
{
	int sign;

	return lgamma_r((double)n + 1, &sign) - lgamma_r((double)k + 1, &sign) -
	       lgamma_r((double)(n - k) + 1, &sign);
}

/* Fisher's exact test: the chance that at least that many of the stalls fall to the candidate. */
static double chance_of(size_t of_base, size_t n_base, size_t of_cand, size_t n_cand)
{
	size_t all = of_base + of_cand;
	double chance = 0;

	for (size_t k = of_cand; k <= MIN(all, n_cand); k++)
		chance += exp(log_choose(n_cand, k) + log_choose(n_base, all - k) -
			      log_choose(n_base + n_cand, all));
	return chance;
}

/* Counts the stalls among the samples, and returns their mean cost. */
static double survey(struct sorted samples, struct terms terms, double usual, size_t *stalls)
{
	double sum = 0;

	for (size_t i = 0; i < samples.len; i++) {
		count(stalls, cost_of(terms, samples.at[i]), usual);
		sum += cost_of(terms, samples.at[i]);
	}
	return sum / (double)samples.len;
}

void stalls_judge(struct judgement *judgement, struct terms terms, double level, struct sorted base,
		  struct sorted cand)
{
	if (MIN(base.at[0], cand.at[0]) <= 0 || judgement->verdict == VERDICT_REGRESSION)
		return;

	struct stalls stalls = { 0 };
	double usual =
		MAX(cost_of(terms, judgement->base.real), cost_of(terms, judgement->cand.real));
	double base_cost = survey(base, terms, usual, stalls.base);
	double cand_cost = survey(cand, terms, usual, stalls.cand);

	if (stalls.cand[0] == 0 || !costs_more(terms, base_cost, cand_cost, 1))
		return;

	/* The rank test leaves half of `level` unused, as it is two-sided. */
	double p = 2 * STALL_SIZES *
		   MIN(chance_of(stalls.base[0], base.len, stalls.cand[0], cand.len),
		       chance_of(stalls.base[1], base.len, stalls.cand[1], cand.len));
	double share = (double)stalls.cand[1] / (double)cand.len;
	bool is_uneven = share > 3 * (double)stalls.base[1] / (double)base.len;

	if (p > level && (!is_uneven || judgement->verdict == VERDICT_SUSPECT ||
			  (stalls.cand[1] == 1 && judgement->verdict == VERDICT_SAME)))
		return;
	if (p <= level)
		judgement->verdict = VERDICT_REGRESSION;
	else if (stalls.cand[1] > 1 && share >= alarming_share)
		judgement->verdict = VERDICT_SUSPECT;
	else
		judgement->verdict = VERDICT_INCONCLUSIVE;
	set_means(judgement, &stalls, cost_of(terms, base_cost), cost_of(terms, cand_cost));
	judgement->p = MIN(1, p);
}
