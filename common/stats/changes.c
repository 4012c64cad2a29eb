#include "common/stats/changes.h"

#include "common/stats/change_search.h"

/* A step is the likelier story, so a ramp must fit this much better to take its place. */
static const double benefit_of_doubt = 6;

/* The chance below which a row of spikes is taken for a step. */
static const double rare = 1e-4;

/* A level of this length is never spikes, whose share is that among so many earlier points. */
enum { SURE_LEVEL = 8, SPIKE_MEMORY = 100 };

/* A ramp is tried over at most this many steps, which keeps the time linear. */
enum { LONGEST_STAIR = 64 };

static bool exceeds_margin(struct terms terms, double before, double after)
{
	return fabs(after - before) > margin_at(terms, before) * (1 + 1e-9);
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

/* Noise with long tails can hide a step from the fit. Ranks are not troubled by tails. */
static void split_levels(struct search *search)
{
	double bar = 0.8 * search->prices.step + 3 * log((double)search->ends.len);
	place_list ends = { 0 };

	for (size_t level = 0; level < search->ends.len; level++) {
		size_t edge =
			find_shift(search, start_of(search, level), search->ends.at[level], bar);

		if (edge > 0)
			ARRAY_PUSH(ends, edge);
		ARRAY_PUSH(ends, search->ends.at[level]);
	}
	free(search->ends.at);
	search->ends = ends;
}

static bool is_outlier(const struct search *search, size_t place, double score)
{
	return error_cost(search->prices, search->scores[place] - score, search->spreads[place]) ==
	       search->prices.cap;
}

static void fit_scores(struct search *search)
{
	for (size_t level = 0; level < search->ends.len; level++) {
		size_t start = start_of(search, level), count = search->ends.at[level] - start;
		double middle, pull = 0, weights = 0;

		memcpy(search->scratch, search->scores + start, count * sizeof *search->scores);
		middle = percentile(search->scratch, count, 50);
		for (size_t i = start; i < start + count; i++) {
			double weight = 1 / (search->spreads[i] * search->spreads[i]);

			weights += weight;
			if (!is_outlier(search, i, middle))
				pull += weight * (search->scores[i] - middle);
		}
		for (size_t i = 0; i < count; i++)
			search->fitted[start + i] = middle + pull / weights;
	}
}

/*
 * A short last level may be spikes in a row. It needs more points if the series has often been as
 * far from its level, as on runners of two kinds.
 */
static void drop_likely_spikes(struct search *search)
{
	if (search->ends.len < 2)
		return;

	size_t last = search->ends.len - 1, edge = start_of(search, last), spikes = 0;
	size_t length = search->count - edge, seen = MIN(edge, SPIKE_MEMORY);

	if (length >= SURE_LEVEL)
		return;

	double step = fabs(search->fitted[edge] - search->fitted[edge - 1]);

	for (size_t i = edge - seen; i < edge; i++)
		spikes += fabs(search->scores[i] - search->fitted[i]) > step / 2;
	if (pow((double)spikes / (double)seen, (double)length) < rare)
		return;
	search->ends.at[last - 1] = search->count;
	search->ends.len--;
	fit_scores(search);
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
						 search->scores[end] - search->fitted[end],
						 search->spreads[end]);

		struct ramp ramp = fit_ramp(search->scores + start, search->spreads + start,
					    search->fitted + start, end - start, search->prices);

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

/* Whether a point has left a level that has this value, by more than the noise and the margin. */
static bool is_off_level(const struct search *search, size_t place, double value)
{
	return is_outlier(search, place, to_scale(search, value) / search->noise) &&
	       exceeds_margin(search->terms, value, search->points[place].median);
}

/* Between two close steps lie points of neither level. The range takes them in. */
static void widen_range(const struct search *search, struct change *step, size_t start, size_t end)
{
	while (step->last_before > start && is_off_level(search, step->last_before, step->before))
		step->last_before--;
	while (step->first_after + 1 < end && is_off_level(search, step->first_after, step->after))
		step->first_after++;
}

/* Sets the levels, and a change between each two, however small. */
static void find_moves(const struct search *search, struct course *course)
{
	size_t start = 0;
	double value = median_between(search, 0, search->count); /* if it never moves */

	for (size_t level = 0; level + 1 < search->ends.len;) {
		const size_t *ends = &search->ends.at[level];
		struct change move = place_step(search, start, ends[0], ends[1]);
		struct ramp ramp;
		size_t steps =
			find_drift(search, level, start,
				   exceeds_margin(search->terms, move.before, move.after), &ramp);

		if (steps > 0)
			move = change_of_ramp(search, ramp, start);
		else
			widen_range(search, &move, start, ends[1]);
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

	while (place > last->start && is_off_level(search, place - 1, last->value))
		place--;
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
	search.scores = allocate(4 * count, sizeof *search.scores);
	search.spreads = search.scores + count;
	search.fitted = search.spreads + count;
	search.scratch = search.fitted + count;
	search.prices = prices_for(count);
	score_points(&search);
	fit_levels(search.scores, search.spreads, count, search.prices, &search.ends);
	split_levels(&search);
	fit_scores(&search);
	drop_likely_spikes(&search);
	find_moves(&search, course);
	keep_changes(&search, course);
	course->strays = count_strays(&search, &course->levels.at[course->levels.len - 1]);
	mark_undone(&search, course);
	course->blind_pct = 100 * expm1(search.noise * search.spreads[count - 1] *
					sqrt(4 * search.prices.step / (double)count));
	free(search.ends.at);
	free(search.scores);
}

void course_free(struct course *course)
{
	free(course->levels.at);
	free(course->changes.at);
}
