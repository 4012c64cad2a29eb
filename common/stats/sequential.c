/*
 * A claim is tested by betting on it, with a wealth that starts at 1. If the claim is false the bet
 * is at best fair, so by Ville's inequality the wealth ever reaches 1/a with a chance of at most a.
 * That holds for the sum of several bets that start with shares of that 1.
 */
#include "common/stats/sequential.h"

#include "common/base/alloc.h"
#include "common/stats/quantile.h"
#include "common/stats/rule.h"

enum {
	EXACT_ROUNDS = 3,
	STEADY_PARTS = 20, /* a side is steady within one such part of the margin */
	PATIENCE = 200,    /* from this round on, `same` needs only its proof */
	GAIN_ROUNDS = 14,  /* so that a stall in one run of five shows with a chance of 95% */
	HALVINGS = 44,
};

/* Where the claims draw their lines, in thresholds. */
static const double least_change = 0.4, far_worse = 2;

/* The part of the chance of a false regression that goes to the bets on stalls. */
static const double stall_share = 0.2;

/* The log of a ratio to zero. */
static const double boundless = 100;

/* The bold one proves a clear case soon, and the careful one still gains in heavy noise. */
static const struct bet {
	double stake; /* the share of its wealth that a round can win or lose */
	double reach; /* the distance from the line, in thresholds, that wins or loses it all */
} bets[BET_COUNT] = { { 0.9, 1 }, { 0.5, 1 }, { 0.3, 2 } };

/* A short run of luck would most easily fool the bold one, so it has little say in a change. */
static const double first_wealth[CLAIM_COUNT][BET_COUNT] = {
	[CLAIM_WORSE] = { 0.1, 0.45, 0.45 },
	[CLAIM_BETTER] = { 0.1, 0.45, 0.45 },
	[CLAIM_NOT_FAR_WORSE] = { 1.0 / 3, 1.0 / 3, 1.0 / 3 },
};

/* Never quite zero, so that a floor can be measured in it. */
static double threshold_of(const struct sequential *test)
{
	return MAX(test->terms.threshold_pct / 100, 1e-30);
}

static double line_at(const struct sequential *test, double thresholds)
{
	return log1p(thresholds * threshold_of(test));
}

static double delta_in(const struct sequential *test, size_t round)
{
	return number_subtract(numbers_get(&test->cand, round), numbers_get(&test->base, round))
		.real;
}

/*
 * log(cand / base), with the smaller raised to `least` for the ratio. It is also defined for zeros
 * and negative values, and only changes its sign when the sides are swapped.
 */
static double change_in(const struct sequential *test, size_t round, double least)
{
	double delta = delta_in(test, round);
	double size = MAX(MIN(fabs(test->base.reals[round]), fabs(test->cand.reals[round])), least);

	return delta == 0 ? 0 : copysign(MIN(log1p(fabs(delta) / size), boundless), delta);
}

/* Settles a round that fell `lead` thresholds on the claim's side of its line. */
static void settle(double wealth[BET_COUNT], double lead)
{
	for (size_t i = 0; i < BET_COUNT; i++)
		wealth[i] *= 1 + bets[i].stake * MAX(-1, MIN(1, lead / bets[i].reach));
}

static double evidence_of(const double wealth[BET_COUNT])
{
	double sum = 0;

	for (size_t i = 0; i < BET_COUNT; i++)
		sum += wealth[i];
	return sum;
}

/* A false `same` matters only in a test that did change, so those do not share their chance. */
static double bar_for(enum claim claim, struct test_context context)
{
	double bar = (claim == CLAIM_NOT_FAR_WORSE ? 1 : (double)context.tests) / FALSE_PROOF_RATE;

	return claim == CLAIM_WORSE ? bar / (1 - stall_share) : bar;
}

static bool is_proven(const struct sequential *test, enum claim claim, struct test_context context)
{
	return evidence_of(test->wealth[claim]) >= bar_for(claim, context);
}

struct sequential sequential_start(struct terms terms)
{
	struct sequential test = { .terms = terms, .verdict = VERDICT_INCONCLUSIVE };

	memcpy(test.wealth, first_wealth, sizeof first_wealth);
	return test;
}

void sequential_add(struct sequential *test, struct number base, struct number cand)
{
	numbers_add(&test->base, base);
	numbers_add(&test->cand, cand);
}

static void weigh_round(struct sequential *test)
{
	double unit = line_at(test, 1);
	double beyond = unit * (1 + 1e-9); /* a change exactly on the margin is within it */
	size_t round = test->rounds++;
	double loss = change_in(test, round, test->terms.floor / threshold_of(test));

	stalls_add_round(&test->stalls, test->terms, test->base.reals[round],
			 test->cand.reals[round]);
	if (test->terms.higher_is_better)
		loss = -loss;
	test->worse += loss > beyond;
	test->better += loss < -beyond;
	settle(test->wealth[CLAIM_WORSE], (loss - line_at(test, least_change)) / unit);
	settle(test->wealth[CLAIM_BETTER], (-loss - line_at(test, least_change)) / unit);
	settle(test->wealth[CLAIM_NOT_FAR_WORSE], (line_at(test, far_worse) - loss) / unit);
}

static bool may_be_gain(const struct sequential *test)
{
	return (!test->terms.is_timed || test->rounds >= GAIN_ROUNDS) &&
	       !stalls_outweigh(&test->stalls, test->terms, 0);
}

static enum verdict verdict_of_bets(const struct sequential *test, struct test_context context)
{
	bool is_mostly_within = 2 * MAX(test->worse, test->better) < test->rounds;

	if (is_proven(test, CLAIM_WORSE, context) && 2 * test->worse > test->rounds)
		return VERDICT_REGRESSION;
	if (stalls_outweigh(&test->stalls, test->terms, 1) &&
	    stalls_evidence(&test->stalls) * stall_share >= bar_for(CLAIM_BETTER, context))
		return VERDICT_REGRESSION;
	if (stalls_outweigh(&test->stalls, test->terms, far_worse))
		return VERDICT_INCONCLUSIVE;
	if (is_proven(test, CLAIM_BETTER, context) && 2 * test->better > test->rounds &&
	    may_be_gain(test))
		return VERDICT_IMPROVEMENT;
	if (is_proven(test, CLAIM_NOT_FAR_WORSE, context) &&
	    (is_mostly_within || test->rounds >= PATIENCE))
		return VERDICT_SAME;
	return VERDICT_INCONCLUSIVE;
}

/* The medians of the rounds weighed, judged as if they were exact. */
static struct judgement judge_medians(const struct sequential *test, bool zero_ok)
{
	struct numbers base = { 0 }, cand = { 0 };

	for (size_t i = 0; i < test->rounds; i++) {
		numbers_add_from(&base, &test->base, i);
		numbers_add_from(&cand, &test->cand, i);
	}

	struct judgement judgement =
		judge(test->terms, (struct evidence){ .zero_ok = zero_ok }, &base, &cand);

	numbers_free(&base);
	numbers_free(&cand);
	return judgement;
}

static double first_margin(const struct sequential *test)
{
	return MAX(fabs(test->base.reals[0]) * test->terms.threshold_pct / 100, test->terms.floor);
}

/* The distance between the extremes of a side's first rounds. */
static double range_of(const struct numbers *side, size_t rounds)
{
	double least = 0, most = 0;

	for (size_t i = 1; i < rounds; i++) {
		double gap = number_subtract(numbers_get(side, i), numbers_get(side, 0)).real;

		least = MIN(least, gap);
		most = MAX(most, gap);
	}
	return most - least;
}

static bool side_flickers(const struct sequential *test, const struct numbers *side)
{
	const double *at = side->reals;

	return (at[0] == at[1] || at[1] == at[2] || at[0] == at[2]) &&
	       range_of(side, EXACT_ROUNDS) > first_margin(test);
}

bool sequential_flickers(const struct sequential *test)
{
	return test->base.len >= EXACT_ROUNDS &&
	       (side_flickers(test, &test->base) || side_flickers(test, &test->cand));
}

static void decide_if_exact(struct sequential *test, struct test_context context)
{
	if (MAX(range_of(&test->base, test->rounds), range_of(&test->cand, test->rounds)) >
	    first_margin(test) / STEADY_PARTS)
		return;

	enum verdict verdict = judge_medians(test, true).verdict;

	test->is_exact =
		verdict == VERDICT_SAME ||
		(!context.is_coarse && (verdict == VERDICT_REGRESSION || may_be_gain(test)));
	if (test->is_exact)
		test->verdict = verdict;
}

void sequential_weigh(struct sequential *test, struct test_context context)
{
	while (test->verdict == VERDICT_INCONCLUSIVE && test->rounds < test->base.len) {
		weigh_round(test);
		if (test->rounds < context.least_rounds)
			continue;
		test->verdict = verdict_of_bets(test, context);
		if (test->rounds == MAX(EXACT_ROUNDS, context.least_rounds) ||
		    test->rounds == GAIN_ROUNDS)
			decide_if_exact(test, context);
	}
}

/* Whether the bets that prove `same` would prove that the changes, times `sign`, are above `line`.
 */
static bool are_above(const struct sequential *test, const double *changes, double sign,
		      double line)
{
	double unit = line_at(test, 1);
	double wealth[BET_COUNT];

	memcpy(wealth, first_wealth[CLAIM_NOT_FAR_WORSE], sizeof wealth);
	for (size_t i = 0; i < test->rounds; i++)
		settle(wealth, (sign * changes[i] - line) / unit);
	return evidence_of(wealth) >= 1 / FALSE_PROOF_RATE;
}

/* The interval's lower end, or with a `sign` of -1 its upper end; NAN with too few rounds. */
static double bound_of(const struct sequential *test, const double *changes, double sign)
{
	double proven = -2 * boundless, unproven = 2 * boundless;

	if (!are_above(test, changes, sign, proven))
		return NAN;
	for (size_t i = 0; i < HALVINGS; i++) {
		double middle = (proven + unproven) / 2;

		*(are_above(test, changes, sign, middle) ? &proven : &unproven) = middle;
	}
	return sign * proven;
}

static double as_percent(double change)
{
	return change >= boundless ? NAN : 100 * expm1(change);
}

/* Drift moves both medians, but not the median of what each round shows. */
static void set_change(struct judgement *judgement, const struct sequential *test)
{
	size_t count = test->rounds;
	double *values = allocate(count, sizeof *values);
	bool has_ratios = judgement->base.real > 0;

	for (size_t i = 0; i < count; i++) {
		values[i] = change_in(test, i, 0);
		has_ratios = has_ratios && MIN(test->base.reals[i], test->cand.reals[i]) >= 0;
	}
	if (has_ratios && test->is_exact) {
		judgement->low_pct = as_percent(percentile(values, count, 0));
		judgement->high_pct = as_percent(percentile(values, count, 100));
	} else if (has_ratios) {
		judgement->low_pct = as_percent(bound_of(test, values, 1));
		judgement->high_pct = as_percent(bound_of(test, values, -1));
		judgement->pct = as_percent(percentile(values, count, 50));
		/* The bets follow the mean, which can lie far from the median. */
		if (judgement->pct < judgement->low_pct)
			judgement->low_pct = judgement->pct;
		if (judgement->pct > judgement->high_pct)
			judgement->high_pct = judgement->pct;
		judgement->is_paired = true;
		for (size_t i = 0; i < count; i++)
			values[i] = delta_in(test, i);
		judgement->delta = number_of_real(percentile(values, count, 50));
	}
	free(values);
}

struct judgement sequential_judgement(const struct sequential *test, bool zero_ok)
{
	if (test->rounds == 0)
		return judgement_without_samples(VERDICT_INCONCLUSIVE);

	struct judgement judgement = judge_medians(test, zero_ok);

	judgement.verdict = judgement.vanished ? VERDICT_SUSPECT : test->verdict;
	set_change(&judgement, test);
	if (!test->is_exact)
		judgement.p = MIN(1, 1 / MAX(evidence_of(test->wealth[CLAIM_WORSE]),
					     evidence_of(test->wealth[CLAIM_BETTER])));
	if (test->verdict != VERDICT_SAME && 2 * test->worse <= test->rounds &&
	    stalls_outweigh(&test->stalls, test->terms, 1))
		stalls_set_figures(&test->stalls, test->terms, &judgement);
	return judgement;
}

size_t sequential_rounds_wanted(const struct sequential *test, struct test_context context)
{
	double done = (double)test->rounds;
	double fewest = MAX(PATIENCE - done, done); /* for want of any trend */

	for (enum claim claim = 0; claim < CLAIM_COUNT; claim++) {
		for (size_t i = 0; i < BET_COUNT && !is_proven(test, claim, context); i++) {
			double gained = log(test->wealth[claim][i] / first_wealth[claim][i]);
			double needed = log(bar_for(claim, context) / test->wealth[claim][i]);

			if (gained > 0)
				fewest = MIN(fewest, ceil(done * needed / gained));
		}
	}
	if (test->terms.is_timed && 2 * test->better > test->rounds)
		fewest = MAX(fewest, GAIN_ROUNDS - done);
	return (size_t)fewest;
}
