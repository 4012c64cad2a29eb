#include "common/stats/changes.h"

#include <float.h>

#include "common/stats/quantile.h"
#include "common/stats/segments.h"

/* A place for a step is ruled out if it costs this much more than the best. */
static const double ruled_out = 8;

/* A step is the likelier story, so a ramp must fit this much better to take its place. */
static const double benefit_of_doubt = 6;

/* A ramp is tried over at most this many steps, which keeps the time linear. */
enum { LONGEST_STAIR = 64 };

/* See struct surprise. */
enum { FARTHEST_BIN = 64 };

struct search {
	const struct point *points;
	size_t count;
	struct terms terms;
	double unit;  /* see to_scale */
	double noise; /* the standard deviation of a point, on that scale */
	struct prices prices;
	double *scores; /* each point on that scale, in units of the noise */
	double *fitted; /* the score of each point's level */
	double *scratch;
	place_list ends; /* of the levels */
};

/* Logarithmic, as noise and margins are relative; but linear within the floor, and across zero. */
static double to_scale(const struct search *search, double value)
{
	double ratio = MIN(fabs(value) / search->unit, DBL_MAX);

	return copysign(ratio < 1 ? ratio : 1 + log(ratio), value);
}

static double from_scale(const struct search *search, double scaled)
{
	double size = fabs(scaled);

	return copysign(size < 1 ? size * search->unit : exp(size - 1) * search->unit, scaled);
}

static double choose_unit(const struct search *search)
{
	double least = INFINITY;

	for (size_t i = 0; i < search->count; i++)
		if (search->points[i].median != 0)
			least = MIN(least, fabs(search->points[i].median));
	least = isinf(least) ? 1 : MAX(least / 2, DBL_MIN);
	return MAX(least, search->terms.floor * 100 / MAX(search->terms.threshold_pct, 1));
}

static bool exceeds_margin(struct terms terms, double before, double after)
{
	return fabs(after - before) > margin_at(terms, before) * (1 + 1e-9);
}

/*
 * From the gaps between values `lag` apart. Those that stand out are cut back, so that steps and
 * spikes hardly count. Zeros show no noise.
 */
static double noise_at_lag(const struct search *search, const double *values, size_t lag)
{
	double *gaps = search->scratch, squares = 0;
	size_t count = 0;

	for (size_t i = lag; i < search->count; i++)
		if (values[i] != 0 || values[i - lag] != 0)
			gaps[count++] = fabs(values[i] - values[i - lag]);
	if (count < SHORTEST_LEVEL * lag * lag)
		return 0;

	double widest = 2.5 * percentile(gaps, count, 65);

	for (size_t i = 0; i < count; i++)
		squares += MIN(gaps[i], widest) * MIN(gaps[i], widest);
	return sqrt(squares / (double)count / 2);
}

/* Neighbours can share their luck, and then the gaps between them are too small. */
static double noise_of(const struct search *search, const double *values)
{
	double near = noise_at_lag(search, values, 1), far = noise_at_lag(search, values, 2);

	return MAX(near, far);
}

enum summary { MEDIAN, MEAN, FASTER_HALF, SUMMARY_COUNT };

static void summarise(const struct search *search, size_t place, double *summaries)
{
	const struct point *point = &search->points[place];
	size_t half = (point->count + 1) / 2;
	size_t first = search->terms.higher_is_better ? point->count - half : 0;
	double all = 0, better = 0;

	for (size_t i = 0; i < point->count; i++) {
		double scaled = to_scale(search, point->samples[i]);

		all += scaled;
		better += i >= first && i < first + half ? scaled : 0;
	}
	summaries[MEDIAN * search->count + place] = to_scale(search, point->median);
	summaries[MEAN * search->count + place] = all / (double)point->count;
	summaries[FASTER_HALF * search->count + place] = better / (double)half;
}

/* Which summary of a point's samples is steadiest depends on the noise, so the series decides. */
static void score_points(struct search *search)
{
	size_t count = search->count;
	double *summaries = allocate(SUMMARY_COUNT * count, sizeof *summaries);
	const double *chosen = summaries;
	double least_noise = MAX(log1p(search->terms.threshold_pct / 100) / 5, 1e-9);

	for (size_t i = 0; i < count; i++)
		summarise(search, i, summaries);
	search->noise = noise_of(search, chosen);
	for (size_t kind = MEDIAN + 1; kind < SUMMARY_COUNT && search->noise > least_noise;
	     kind++) {
		double noise = noise_of(search, summaries + kind * count);

		if (noise < search->noise) {
			chosen = summaries + kind * count;
			search->noise = noise;
		}
	}
	search->noise = MAX(search->noise, least_noise);
	for (size_t i = 0; i < count; i++)
		search->scratch[i] = summaries[i] - chosen[i];

	double offset = percentile(search->scratch, count, 50);

	for (size_t i = 0; i < count; i++)
		search->scores[i] = (chosen[i] + offset) / search->noise;
	free(summaries);
}

/* A long series has more places for a false step. Two spikes never pay for one, and three do. */
static struct prices prices_for(size_t count)
{
	double step = MAX(12, 2.5 * log((double)count));

	return (struct prices){ step, step / 2.2 };
}

static size_t start_of(const struct search *search, size_t level)
{
	return level > 0 ? search->ends.at[level - 1] : 0;
}

static void fit_scores(struct search *search)
{
	for (size_t level = 0; level < search->ends.len; level++) {
		size_t start = start_of(search, level), count = search->ends.at[level] - start;
		double middle, pull = 0;
		double reach = sqrt(search->prices.cap);

		memcpy(search->scratch, search->scores + start, count * sizeof *search->scores);
		middle = percentile(search->scratch, count, 50);
		for (size_t i = 0; i < count; i++)
			if (fabs(search->scratch[i] - middle) < reach)
				pull += search->scratch[i] - middle;
		for (size_t i = 0; i < count; i++)
			search->fitted[start + i] = middle + pull / (double)count;
	}
}

static double median_between(const struct search *search, size_t start, size_t end)
{
	for (size_t i = start; i < end; i++)
		search->scratch[i - start] = search->points[i].median;
	return percentile(search->scratch, end - start, 50);
}

/* What it costs for a sample to lie so far from its level, in quarters of the noise. */
struct surprise {
	double width;
	double costs[2 * FARTHEST_BIN + 1];
};

static size_t bin_of(const struct surprise *surprise, double error)
{
	return (size_t)MAX(0, MIN(error / surprise->width + FARTHEST_BIN + 0.5, 2 * FARTHEST_BIN));
}

/*
 * Timing noise has sharp peaks and edges, which tell far more about a sample's level than a bell
 * curve does. So the costs are twice minus the logarithm of the samples' own smoothed histogram.
 */
static void learn_surprise(struct surprise *surprise, const struct search *search,
			   const struct level sides[2])
{
	double counts[LENGTH_OF(surprise->costs)] = { 0 }, total = 0;

	*surprise = (struct surprise){ .width = search->noise / 4 };
	for (const struct level *side = sides; side < sides + 2; side++) {
		double level = to_scale(search, side->value);

		for (size_t i = side->start; i < side->end; i++) {
			const struct point *point = &search->points[i];

			for (size_t k = 0; k < point->count; k++)
				counts[bin_of(surprise,
					      to_scale(search, point->samples[k]) - level)]++;
			total += (double)point->count;
		}
	}
	for (int from = 0; from <= 2 * FARTHEST_BIN; from++)
		for (int to = 0; counts[from] > 0 && to <= 2 * FARTHEST_BIN; to++)
			surprise->costs[to] += counts[from] / (1 + (to - from) * (to - from) / 2.0);
	for (size_t i = 0; i < LENGTH_OF(counts); i++)
		surprise->costs[i] = -2 * log(surprise->costs[i] / total + 0.001);
}

/* Sets costs[i] to that of a step at point i, and returns the least. */
static double cost_places(const struct search *search, const struct level sides[2], double *costs)
{
	double before = to_scale(search, sides[0].value), after = to_scale(search, sides[1].value);
	double cost = 0, least = INFINITY;
	struct surprise surprise;

	learn_surprise(&surprise, search, sides);
	for (size_t i = sides[0].start; i + 1 < sides[1].end; i++) {
		const struct point *point = &search->points[i];

		for (size_t k = 0; k < point->count; k++) {
			double sample = to_scale(search, point->samples[k]);

			cost += surprise.costs[bin_of(&surprise, sample - before)] -
				surprise.costs[bin_of(&surprise, sample - after)];
		}
		costs[i + 1] = cost;
		least = MIN(least, cost);
	}
	return least;
}

/* The step near `edge`. Each place is weighed by how well it fits, and the middle one is taken. */
static struct change place_step(const struct search *search, size_t start, size_t edge, size_t end)
{
	const struct level sides[2] = { { start, edge, median_between(search, start, edge) },
					{ edge, end, median_between(search, edge, end) } };
	struct change step = { .before = sides[0].value, .after = sides[1].value };
	double *costs = search->scratch, total = 0, seen = 0;
	double least = cost_places(search, sides, costs);

	for (size_t i = start + 1; i < end; i++) {
		if (costs[i] < least + ruled_out) {
			step.last_before = step.first_after ? step.last_before : i - 1;
			step.first_after = i;
		}
		costs[i] = exp(MAX(least - costs[i], -100) / 2);
		total += costs[i];
	}
	for (step.at = start; seen < total / 2;)
		seen += costs[++step.at];
	return step;
}

/* Which way the series goes at the end of a level. */
static bool rises_after(const struct search *search, size_t level)
{
	size_t edge = search->ends.at[level];

	return search->fitted[edge] > search->fitted[edge - 1];
}

/*
 * Steps in one direction may be a drift that levels can only follow as a stair. Returns how many
 * of those after `level` are better told as one ramp, which may be none.
 */
static size_t find_drift(const struct search *search, size_t level, size_t start, bool is_large,
			 struct ramp *drift)
{
	size_t most = MIN(search->ends.len - 1 - level, LONGEST_STAIR), taken = 0;
	double stair_cost = is_large ? -benefit_of_doubt : 0;

	for (size_t steps = 1, end = start; steps <= MIN(most, taken + 2); steps++) {
		if (rises_after(search, level + steps - 1) != rises_after(search, level))
			break;
		for (; end < search->ends.at[level + steps]; end++)
			stair_cost += error_cost(search->prices,
						 search->scores[end] - search->fitted[end]);

		struct ramp ramp = fit_ramp(search->scores + start, search->fitted + start,
					    end - start, search->prices);

		if (ramp.cost < stair_cost && ramp.to - ramp.from > SHORTEST_SERIES) {
			*drift = ramp;
			taken = steps;
			stair_cost = ramp.cost; /* a further step must not fit better beside it */
		}
		stair_cost += search->prices.step;
	}
	return taken;
}

static struct change change_of_ramp(const struct search *search, struct ramp ramp, size_t start)
{
	return (struct change){
		.at = start + ramp.to,
		.last_before = start + ramp.from,
		.first_after = start + ramp.to,
		.before = from_scale(search, ramp.before * search->noise),
		.after = from_scale(search, ramp.after * search->noise),
		.is_drift = true,
	};
}

/* Sets the levels, and a change between each two, however small. */
static void find_moves(const struct search *search, struct course *course)
{
	size_t start = 0;
	double value = median_between(search, 0, search->ends.at[0]);

	for (size_t level = 0; level + 1 < search->ends.len;) {
		const size_t *ends = &search->ends.at[level];
		struct change move = place_step(search, start, ends[0], ends[1]);
		struct ramp ramp;
		size_t steps =
			find_drift(search, level, start,
				   exceeds_margin(search->terms, move.before, move.after), &ramp);

		if (steps > 0)
			move = change_of_ramp(search, ramp, start);
		ARRAY_PUSH(course->levels,
			   (struct level){ start, steps > 0 ? move.last_before + 1 : move.at,
					   move.before });
		ARRAY_PUSH(course->changes, move);
		level += MAX(steps, 1);
		start = move.at;
		value = move.after;
	}
	ARRAY_PUSH(course->levels, (struct level){ start, search->count, value });
}

/* Whether the series is, at `value`, no longer beyond the margin on the side to which it moved. */
static bool is_back(struct terms terms, const struct change *change, double value)
{
	return !exceeds_margin(terms, change->before, value) ||
	       (value > change->before) != (change->after > change->before);
}

/* Keeps the moves beyond the margin. Smaller ones are a drift once they add up to that. */
static void keep_changes(const struct search *search, struct course *course)
{
	const struct change *moves = course->changes.at;
	struct change first = { 0 }; /* of the small moves since the last change */
	size_t kept = 0;

	for (size_t i = 0; i < course->changes.len; i++) {
		struct change move = moves[i];

		if (first.at > 0 && !exceeds_margin(search->terms, move.before, move.after)) {
			move.before = first.before;
			move.last_before = first.last_before;
			move.is_drift = true;
		}
		first = move;
		if (exceeds_margin(search->terms, move.before, move.after)) {
			course->changes.at[kept++] = move;
			first.at = 0;
		}
	}
	course->changes.len = kept;
}

static size_t count_strays(const struct search *search, const struct level *last)
{
	size_t place = search->count;

	for (; place > last->start; place--) {
		double error = search->scores[place - 1] - search->fitted[place - 1];

		if (error * error < search->prices.cap ||
		    !exceeds_margin(search->terms, last->value, search->points[place - 1].median))
			break;
	}
	return search->count - place;
}

/* Two strays make no level, but they do show that the one before is over. */
static void mark_undone(const struct search *search, struct course *course)
{
	const struct point *last = &search->points[search->count - 1];
	double lowest = INFINITY, highest = -INFINITY;
	size_t level = course->levels.len;

	if (course->strays >= 2) {
		lowest = MAX(last[0].median, last[-1].median);
		highest = MIN(last[0].median, last[-1].median);
	}
	for (size_t i = course->changes.len; i-- > 0;) {
		struct change *change = &course->changes.at[i];

		for (; course->levels.at[level - 1].start > change->at; level--) {
			lowest = MIN(lowest, course->levels.at[level - 1].value);
			highest = MAX(highest, course->levels.at[level - 1].value);
		}
		change->is_undone = isfinite(lowest) &&
				    is_back(search->terms, change,
					    change->after > change->before ? lowest : highest);
	}
}

void course_find(struct course *course, const struct point *points, size_t count,
		 struct terms terms)
{
	struct search search = { .points = points, .count = count, .terms = terms };

	course->levels.len = course->changes.len = course->strays = 0;
	course->blind_pct = NAN;
	if (count < SHORTEST_SERIES)
		return;
	search.scores = allocate(3 * count, sizeof *search.scores);
	search.fitted = search.scores + count;
	search.scratch = search.fitted + count;
	search.unit = choose_unit(&search);
	search.prices = prices_for(count);
	score_points(&search);
	fit_levels(search.scores, count, search.prices, &search.ends);
	fit_scores(&search);
	find_moves(&search, course);
	keep_changes(&search, course);
	course->strays = count_strays(&search, &course->levels.at[course->levels.len - 1]);
	mark_undone(&search, course);
	course->blind_pct =
		100 * expm1(search.noise * sqrt(4 * search.prices.step / (double)count));
	free(search.ends.at);
	free(search.scores);
}

void course_free(struct course *course)
{
	free(course->levels.at);
	free(course->changes.at);
}
