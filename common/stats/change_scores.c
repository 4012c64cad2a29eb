/* One figure for each point, on a scale where the noise is about 1. */
#include "common/stats/change_search.h"

/* A chi-square; and two bounds that keep the time linear. */
enum { NOISE_CHANGE_BAR = 14, MOST_HALVINGS = 8, WIDEST_SPREAD = 16 };

static double least_noise_of(const struct search *search)
{
	return MAX(log1p(search->terms.threshold_pct / 100) / 5, 1e-9);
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

/*
 * From the gaps between values `lag` apart. Those that stand out are cut back, so that steps and
 * spikes hardly count. Zeros show no noise.
 */
static double noise_at_lag(const struct search *search, const double *values, size_t len,
			   size_t lag)
{
	double *gaps = search->scratch, squares = 0;
	size_t count = 0;

	for (size_t i = lag; i < len; i++)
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
static double noise_of(const struct search *search, const double *values, size_t count)
{
	double near = noise_at_lag(search, values, count, 1);
	double far = noise_at_lag(search, values, count, 2);

	return MAX(near, far);
}

/*
 * The point from which the gaps between neighbours have another size; or 0. Their logarithms are
 * compared, in which the one gap of a step counts for little.
 */
static size_t find_noise_change(const struct search *search, const double *values, size_t count)
{
	double *sizes = search->scratch, mean = 0, variance = 0, lead = 0;
	size_t gaps = count - 1, edge = 0;

	for (size_t i = 0; i < gaps; i++) {
		sizes[i] = log(fabs(values[i + 1] - values[i]) + least_noise_of(search));
		mean += sizes[i] / (double)gaps;
	}
	for (size_t i = 0; i < gaps; i++)
		variance += (sizes[i] - mean) * (sizes[i] - mean) / (double)gaps;

	double best = NOISE_CHANGE_BAR * MAX(variance, DBL_EPSILON);

	for (size_t left = 1; left + SHORTEST_SERIES <= gaps; left++) {
		lead += sizes[left - 1] - mean;

		double gain = lead * lead * (double)gaps / (double)(left * (gaps - left));

		if (left >= SHORTEST_SERIES && gain > best) {
			best = gain;
			edge = left;
		}
	}
	return edge;
}

/* Sets the spreads to the noise of each stretch. A short one may be quiet by luck, and gets more.
 */
static void spread_noise(struct search *search, const double *values, size_t start, size_t count,
			 size_t depth)
{
	size_t edge = depth < MOST_HALVINGS ? find_noise_change(search, values + start, count) : 0;

	if (edge > 0) {
		spread_noise(search, values, start, edge + 1, depth + 1);
		spread_noise(search, values, start + edge, count - edge, depth + 1);
		return;
	}

	double doubt = depth > 0 ? 1 / sqrt((double)count) : 0;
	double noise = noise_of(search, values + start, count) * (1 + doubt);

	for (size_t i = start - (start > 0); i < MIN(start + count + 1, search->count); i++)
		search->spreads[i] = MAX(search->spreads[i], noise);
}

static void set_noise(struct search *search, const double *values)
{
	double least = INFINITY, most = 0;

	spread_noise(search, values, 0, search->count, 0);
	for (size_t i = 0; i < search->count; i++) {
		least = MIN(least, search->spreads[i]);
		most = MAX(most, search->spreads[i]);
	}
	search->noise = MAX(MAX(least, most / WIDEST_SPREAD), least_noise_of(search));
	for (size_t i = 0; i < search->count; i++)
		search->spreads[i] = MAX(search->spreads[i] / search->noise, 1);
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
void score_points(struct search *search)
{
	size_t count = search->count;
	double *summaries = allocate(SUMMARY_COUNT * count, sizeof *summaries);
	const double *chosen = summaries;
	double least_noise = least_noise_of(search);

	search->unit = choose_unit(search);
	for (size_t i = 0; i < count; i++)
		summarise(search, i, summaries);
	search->noise = noise_of(search, chosen, count);
	for (size_t kind = MEDIAN + 1; kind < SUMMARY_COUNT && search->noise > least_noise;
	     kind++) {
		double noise = noise_of(search, summaries + kind * count, count);

		if (noise < search->noise) {
			chosen = summaries + kind * count;
			search->noise = noise;
		}
	}
	set_noise(search, chosen);
	for (size_t i = 0; i < count; i++)
		search->scratch[i] = summaries[i] - chosen[i];

	double offset = percentile(search->scratch, count, 50);

	for (size_t i = 0; i < count; i++)
		search->scores[i] = (chosen[i] + offset) / search->noise;
	free(summaries);
}
