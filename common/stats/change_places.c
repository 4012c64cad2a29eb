/* Where a step lies, by the histogram of all the samples around it. */
#include "common/stats/change_search.h"

/* A place for a step is ruled out if it costs this much more than the best. */
static const double ruled_out = 8;

enum { FARTHEST_BIN = 128, BINS = 2 * FARTHEST_BIN + 1 };

/* Ranks say too little about fewer points than this on a side. */
enum { SHORTEST_SHIFT = 10 };

/* A step is placed where it is likeliest to be at most this many points off. */
enum { NEAR_MISS = 2 };

/* Of how far samples lie from their level. The first and last bins take all that is beyond. */
struct histogram {
	double width; /* of a bin */
	double counts[BINS], total;
};

static size_t bin_of(const struct histogram *histogram, double error)
{
	return (size_t)MAX(0, MIN(error / histogram->width + FARTHEST_BIN + 0.5, BINS - 1));
}

/* How far a sample of a point is from a scaled value, had the noise been the same everywhere. */
static double error_of(const struct search *search, size_t place, size_t sample, double value)
{
	return (to_scale(search, search->points[place].samples[sample]) - value) /
	       search->spreads[place];
}

static void count_samples(struct histogram *histogram, const struct search *search,
			  struct level level)
{
	double middle = to_scale(search, level.value);

	for (size_t i = level.start; i < level.end; i++) {
		const struct point *point = &search->points[i];

		for (size_t k = 0; k < point->count; k++)
			histogram->counts[bin_of(histogram, error_of(search, i, k, middle))]++;
		histogram->total += (double)point->count;
	}
}

/* Sets each point's mean rank, from -1/2 to 1/2, among the samples of its level. */
static void rank_points(const struct search *search, struct level level, double *point_ranks)
{
	struct histogram histogram = { .width = search->noise / 8 };
	double middle = to_scale(search, level.value), ranks[BINS], below = 0;

	count_samples(&histogram, search, level);
	for (size_t bin = 0; bin < BINS; below += histogram.counts[bin++])
		ranks[bin] = (below + histogram.counts[bin] / 2) / histogram.total - 0.5;
	for (size_t i = level.start; i < level.end; i++) {
		const struct point *point = &search->points[i];
		double sum = 0;

		for (size_t k = 0; k < point->count; k++)
			sum += ranks[bin_of(&histogram, error_of(search, i, k, middle))];
		point_ranks[i - level.start] = sum / (double)point->count;
	}
}

/* The spread is that of whole points, so samples that share their luck prove no more than one. */
size_t find_shift(const struct search *search, size_t start, size_t end, double bar)
{
	double *ranks = search->scratch, mean = 0, variance = 0, lead = 0;
	size_t count = end - start, edge = 0;

	rank_points(search, (struct level){ start, end, median_between(search, start, end) },
		    ranks);
	for (size_t i = 0; i < count; i++)
		mean += ranks[i] / (double)count;
	for (size_t i = 0; i < count; i++)
		variance += (ranks[i] - mean) * (ranks[i] - mean) / (double)count;

	double best = bar * MAX(variance, DBL_EPSILON);

	for (size_t left = 1; left + SHORTEST_SHIFT <= count; left++) {
		lead += ranks[left - 1] - mean;

		double gain = lead * lead * (double)count / (double)(left * (count - left));

		if (left >= SHORTEST_SHIFT && gain > best) {
			best = gain;
			edge = start + left;
		}
	}
	return edge;
}

/*
 * Timing noise has sharp peaks and edges, which tell far more about a sample's level than a bell
 * curve does. So a bin costs twice minus the logarithm of its share, after smoothing.
 */
static void cost_bins(const struct histogram *histogram, double costs[BINS])
{
	double smooth[BINS] = { 0 };

	for (int from = 0; from < BINS; from++)
		for (int to = 0; histogram->counts[from] > 0 && to < BINS; to++)
			smooth[to] +=
				histogram->counts[from] / (1 + (to - from) * (to - from) / 2.0);
	for (size_t bin = 0; bin < BINS; bin++)
		costs[bin] = -2 * log(smooth[bin] / histogram->total + 0.001);
}

/*
 * How many samples of a point say as much as one independent sample. A rank has a variance of 1/12,
 * and a point's mean rank keeps more of that if its samples share their luck.
 */
static double samples_per_witness(const struct search *search, const struct level sides[2])
{
	double *ranks = search->scratch, spread = 0;

	rank_points(search, sides[0], ranks + sides[0].start);
	rank_points(search, sides[1], ranks + sides[1].start);
	for (size_t i = sides[0].start; i < sides[1].end; i++)
		spread += 12 * ranks[i] * ranks[i] * (double)search->points[i].count;
	return MAX(1, spread / (double)(sides[1].end - sides[0].start));
}

/* Sets costs[i] to that of a step at point i, and returns the least. */
static double cost_places(const struct search *search, const struct level sides[2], double *costs)
{
	double before = to_scale(search, sides[0].value), after = to_scale(search, sides[1].value);
	double cost = 0, least = INFINITY, per_witness = samples_per_witness(search, sides);
	struct histogram histogram = { .width = search->noise / 8 };
	double bin_costs[BINS];

	count_samples(&histogram, search, sides[0]);
	count_samples(&histogram, search, sides[1]);
	cost_bins(&histogram, bin_costs);
	for (size_t i = sides[0].start; i + 1 < sides[1].end; i++) {
		const struct point *point = &search->points[i];

		for (size_t k = 0; k < point->count; k++)
			cost += bin_costs[bin_of(&histogram, error_of(search, i, k, before))] -
				bin_costs[bin_of(&histogram, error_of(search, i, k, after))];
		costs[i + 1] = cost / per_witness;
		least = MIN(least, costs[i + 1]);
	}
	return least;
}

/* A place's own weight counts a little more, so that a clear step is placed exactly. */
static size_t likeliest_place(const double *weights, size_t first, size_t end)
{
	size_t place = first;
	double most = 0;

	for (size_t i = first; i < end; i++) {
		double weight = weights[i] / 10;

		for (size_t k = i - MIN(i - first, NEAR_MISS); k < MIN(end, i + NEAR_MISS + 1); k++)
			weight += weights[k];
		if (weight > most) {
			most = weight;
			place = i;
		}
	}
	return place;
}

/* Each place is weighed by how well it fits. */
struct change place_step(const struct search *search, size_t start, size_t edge, size_t end)
{
	const struct level sides[2] = { { start, edge, median_between(search, start, edge) },
					{ edge, end, median_between(search, edge, end) } };
	struct change step = { .before = sides[0].value, .after = sides[1].value };
	double *costs = search->scratch;
	double least = cost_places(search, sides, costs);

	for (size_t i = start + 1; i < end; i++) {
		if (costs[i] < least + ruled_out) {
			step.last_before = step.first_after ? step.last_before : i - 1;
			step.first_after = i;
		}
		costs[i] = exp(MAX(least - costs[i], -100) / 2);
	}
	step.at = likeliest_place(costs, step.last_before + 1, step.first_after + 1);
	return step;
}
