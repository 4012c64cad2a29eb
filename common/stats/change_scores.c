/* One figure for each point, on a scale where the noise is about 1. */
#include "common/stats/change_search.h"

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
void score_points(struct search *search)
{
	size_t count = search->count;
	double *summaries = allocate(SUMMARY_COUNT * count, sizeof *summaries);
	const double *chosen = summaries;
	double least_noise = MAX(log1p(search->terms.threshold_pct / 100) / 5, 1e-9);

	search->unit = choose_unit(search);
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
