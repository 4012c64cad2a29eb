/*
 * A claim is tested by betting on it, with a wealth that starts at 1. If the claim is false the bet
 * is at best fair, so by Ville's inequality the wealth ever reaches 1/a with a chance of at most a.
 * That holds for the sum of several bettors who start with shares of that 1.
 */
#include "common/stats/sequential.h"

#include "common/base/alloc.h"
#include "common/stats/quantile.h"
#include "common/stats/rule.h"

enum {
	EXACT_ROUNDS = 3,
	STEADY_PARTS = 20, /* a side is steady within one such part of the margin */
	PATIENCE = 200,    /* from this round on, `same` needs only its proof */
	HALVINGS = 44,
};

/* Where the claims draw their lines, in thresholds. */
static const double least_change = 0.4, far_worse = 2;

/* The log of a ratio to zero. */
static const double boundless = 100;

/* The bold one proves a clear case soon, and the careful one still gains in heavy noise. */
static const struct bettor {
	double stake; /* the share of its wealth that a round can win or lose */
	double reach; /* the distance from the line, in thresholds, that wins or loses it all */
} bettors[BETTOR_COUNT] = { { 0.9, 1 }, { 0.5, 1 }, { 0.3, 2 } };

/* A short run of luck would most easily fool the bold one, so it has little say in a change. */
static const double first_wealth[CLAIM_COUNT][BETTOR_COUNT] = {
	[CLAIM_WORSE] = { 0.1, 0.45, 0.45 },
	[CLAIM_BETTER] = { 0.1, 0.45, 0.45 },
	[CLAIM_NOT_FAR_WORSE] = { 1.0 / 3, 1.0 / 3, 1.0 / 3 },
};

/* Never quite zero, so that a floor can be measured in it. */
static double threshold_of(const struct trial *trial)
{
	return MAX(trial->terms.threshold_pct / 100, 1e-30);
}

static double line_at(const struct trial *trial, double thresholds)
{
	return log1p(thresholds * threshold_of(trial));
}

static double delta_in(const struct trial *trial, size_t round)
{
	return number_subtract(numbers_get(&trial->cand, round), numbers_get(&trial->base, round))
		.real;
}

/*
 * log(cand / base), with the smaller raised to `least` for the ratio. It is also defined for zeros
 * and negative values, and only changes its sign when the sides are swapped.
 */
static double change_in(const struct trial *trial, size_t round, double least)
{
	double delta = delta_in(trial, round);
	double size =
		MAX(MIN(fabs(trial->base.reals[round]), fabs(trial->cand.reals[round])), least);

	return delta == 0 ? 0 : copysign(MIN(log1p(fabs(delta) / size), boundless), delta);
}

/* Settles a round that fell `lead` thresholds on the claim's side of its line. */
static void settle(double wealth[BETTOR_COUNT], double lead)
{
	for (size_t i = 0; i < BETTOR_COUNT; i++)
		wealth[i] *= 1 + bettors[i].stake * MAX(-1, MIN(1, lead / bettors[i].reach));
}

static double evidence_of(const double wealth[BETTOR_COUNT])
{
	double sum = 0;

	for (size_t i = 0; i < BETTOR_COUNT; i++)
		sum += wealth[i];
	return sum;
}

/* A false `same` matters only in a trial that did change, so those do not share their chance. */
static double bar_for(enum claim claim, struct standard standard)
{
	return (claim == CLAIM_NOT_FAR_WORSE ? 1 : (double)standard.trials) / FALSE_PROOF_RATE;
}

static bool is_proven(const struct trial *trial, enum claim claim, struct standard standard)
{
	return evidence_of(trial->wealth[claim]) >= bar_for(claim, standard);
}

struct trial trial_start(struct terms terms)
{
	struct trial trial = { .terms = terms, .verdict = VERDICT_INCONCLUSIVE };

	memcpy(trial.wealth, first_wealth, sizeof first_wealth);
	return trial;
}

void trial_add(struct trial *trial, struct number base, struct number cand)
{
	numbers_add(&trial->base, base);
	numbers_add(&trial->cand, cand);
}

static void weigh_round(struct trial *trial)
{
	double unit = line_at(trial, 1);
	double beyond = unit * (1 + 1e-9); /* a change exactly on the margin is within it */
	double loss = change_in(trial, trial->rounds++, trial->terms.floor / threshold_of(trial));

	if (trial->terms.higher_is_better)
		loss = -loss;
	trial->worse += loss > beyond;
	trial->better += loss < -beyond;
	settle(trial->wealth[CLAIM_WORSE], (loss - line_at(trial, least_change)) / unit);
	settle(trial->wealth[CLAIM_BETTER], (-loss - line_at(trial, least_change)) / unit);
	settle(trial->wealth[CLAIM_NOT_FAR_WORSE], (line_at(trial, far_worse) - loss) / unit);
}

static enum verdict verdict_of_bets(const struct trial *trial, struct standard standard)
{
	bool is_mostly_within = 2 * MAX(trial->worse, trial->better) < trial->rounds;

	if (is_proven(trial, CLAIM_WORSE, standard) && 2 * trial->worse > trial->rounds)
		return VERDICT_REGRESSION;
	if (is_proven(trial, CLAIM_BETTER, standard) && 2 * trial->better > trial->rounds)
		return VERDICT_IMPROVEMENT;
	if (is_proven(trial, CLAIM_NOT_FAR_WORSE, standard) &&
	    (is_mostly_within || trial->rounds >= PATIENCE))
		return VERDICT_SAME;
	return VERDICT_INCONCLUSIVE;
}

/* The medians of the rounds weighed, judged as if they were exact. */
static struct judgement judge_medians(const struct trial *trial, bool zero_ok)
{
	struct numbers base = { 0 }, cand = { 0 };

	for (size_t i = 0; i < trial->rounds; i++) {
		numbers_add_from(&base, &trial->base, i);
		numbers_add_from(&cand, &trial->cand, i);
	}

	struct judgement judgement =
		judge(trial->terms, (struct evidence){ .zero_ok = zero_ok }, &base, &cand);

	numbers_free(&base);
	numbers_free(&cand);
	return judgement;
}

/* How a side's first rounds lie, against the margin. */
struct opening {
	bool is_steady, flickers;
};

static struct opening opening_of(const struct trial *trial, const struct numbers *side)
{
	double margin = MAX(fabs(trial->base.reals[0]) * trial->terms.threshold_pct / 100,
			    trial->terms.floor);
	double least = INFINITY, most = 0;

	for (size_t i = 0; i < EXACT_ROUNDS; i++) {
		struct number next = numbers_get(side, (i + 1) % EXACT_ROUNDS);
		double gap = fabs(number_subtract(numbers_get(side, i), next).real);

		least = MIN(least, gap);
		most = MAX(most, gap);
	}
	return (struct opening){ most <= margin / STEADY_PARTS, least == 0 && most > margin };
}

bool trial_flickers(const struct trial *trial)
{
	return trial->base.len >= EXACT_ROUNDS && (opening_of(trial, &trial->base).flickers ||
						   opening_of(trial, &trial->cand).flickers);
}

static void decide_if_exact(struct trial *trial, struct standard standard)
{
	if (!opening_of(trial, &trial->base).is_steady ||
	    !opening_of(trial, &trial->cand).is_steady)
		return;

	enum verdict verdict = judge_medians(trial, true).verdict;

	trial->is_exact = verdict == VERDICT_SAME || !standard.is_coarse;
	if (trial->is_exact)
		trial->verdict = verdict;
}

void trial_weigh(struct trial *trial, struct standard standard)
{
	while (trial->verdict == VERDICT_INCONCLUSIVE && trial->rounds < trial->base.len) {
		weigh_round(trial);
		trial->verdict = verdict_of_bets(trial, standard);
		if (trial->rounds == EXACT_ROUNDS)
			decide_if_exact(trial, standard);
	}
}

/* Whether the bets that prove `same` would prove that the changes, times `sign`, are above `line`.
 */
static bool are_above(const struct trial *trial, const double *changes, double sign, double line)
{
	double unit = line_at(trial, 1);
	double wealth[BETTOR_COUNT];

	memcpy(wealth, first_wealth[CLAIM_NOT_FAR_WORSE], sizeof wealth);
	for (size_t i = 0; i < trial->rounds; i++)
		settle(wealth, (sign * changes[i] - line) / unit);
	return evidence_of(wealth) >= 1 / FALSE_PROOF_RATE;
}

/* The interval's lower end, or with a `sign` of -1 its upper end; NAN with too few rounds. */
static double bound_of(const struct trial *trial, const double *changes, double sign)
{
	double proven = -2 * boundless, unproven = 2 * boundless;

	if (!are_above(trial, changes, sign, proven))
		return NAN;
	for (size_t i = 0; i < HALVINGS; i++) {
		double middle = (proven + unproven) / 2;

		*(are_above(trial, changes, sign, middle) ? &proven : &unproven) = middle;
	}
	return sign * proven;
}

static double as_percent(double change)
{
	return change >= boundless ? NAN : 100 * expm1(change);
}

/* Drift moves both medians, but not the median of what each round shows. */
static void set_change(struct judgement *judgement, const struct trial *trial)
{
	size_t count = trial->rounds;
	double *values = allocate(count, sizeof *values);
	bool has_ratios = judgement->base.real > 0;

	for (size_t i = 0; i < count; i++) {
		values[i] = change_in(trial, i, 0);
		has_ratios = has_ratios && MIN(trial->base.reals[i], trial->cand.reals[i]) >= 0;
	}
	if (has_ratios && trial->is_exact) {
		judgement->low_pct = as_percent(percentile(values, count, 0));
		judgement->high_pct = as_percent(percentile(values, count, 100));
	} else if (has_ratios) {
		judgement->low_pct = as_percent(bound_of(trial, values, 1));
		judgement->high_pct = as_percent(bound_of(trial, values, -1));
		judgement->pct = as_percent(percentile(values, count, 50));
		judgement->is_paired = true;
		for (size_t i = 0; i < count; i++)
			values[i] = delta_in(trial, i);
		judgement->delta = number_of_real(percentile(values, count, 50));
	}
	free(values);
}

struct judgement trial_judgement(const struct trial *trial, bool zero_ok)
{
	if (trial->rounds == 0)
		return judgement_without_samples(VERDICT_INCONCLUSIVE);

	struct judgement judgement = judge_medians(trial, zero_ok);

	judgement.verdict = judgement.vanished ? VERDICT_SUSPECT : trial->verdict;
	set_change(&judgement, trial);
	if (!trial->is_exact)
		judgement.p = MIN(1, 1 / MAX(evidence_of(trial->wealth[CLAIM_WORSE]),
					     evidence_of(trial->wealth[CLAIM_BETTER])));
	return judgement;
}

size_t trial_rounds_wanted(const struct trial *trial, struct standard standard)
{
	double done = (double)trial->rounds;
	double fewest = MAX(PATIENCE - done, done); /* for want of any trend */

	for (enum claim claim = 0; claim < CLAIM_COUNT; claim++) {
		for (size_t i = 0; i < BETTOR_COUNT && !is_proven(trial, claim, standard); i++) {
			double gained = log(trial->wealth[claim][i] / first_wealth[claim][i]);
			double needed = log(bar_for(claim, standard) / trial->wealth[claim][i]);

			if (gained > 0)
				fewest = MIN(fewest, ceil(done * needed / gained));
		}
	}
	return (size_t)fewest;
}

void trial_free(struct trial *trial)
{
	numbers_free(&trial->base);
	numbers_free(&trial->cand);
}
