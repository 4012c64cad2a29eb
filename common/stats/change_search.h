/* What the parts of course_find share. */
#pragma once

#include <float.h>

#include "common/stats/levels.h"
#include "common/stats/quantile.h"
#include "common/stats/segments.h"

struct search {
	const struct point *points;
	size_t count;
	struct terms terms;
	double unit;  /* see to_scale */
	double noise; /* the standard deviation of a point on that scale, where it is least */
	struct prices prices;
	double *scores;  /* each point on that scale, in units of the noise */
	double *spreads; /* the noise around each point, in those units */
	double *fitted;  /* the score of each point's level */
	double *scratch;
	place_list ends; /* of the levels */
};

/* Logarithmic, as noise and margins are relative; but linear within the floor, and across zero. */
static inline double to_scale(const struct search *search, double value)
{
	double ratio = MIN(fabs(value) / search->unit, DBL_MAX);

	return copysign(ratio < 1 ? ratio : 1 + log(ratio), value);
}

static inline double from_scale(const struct search *search, double scaled)
{
	double size = fabs(scaled);

	return copysign(size < 1 ? size * search->unit : exp(size - 1) * search->unit, scaled);
}

static inline double median_between(const struct search *search, size_t start, size_t end)
{
	for (size_t i = start; i < end; i++)
		search->scratch[i - start] = search->points[i].median;
	return percentile(search->scratch, end - start, 50);
}

/* Sets the unit, the noise, the scores and the spreads. */
void score_points(struct search *search);

/* Where the samples of a level shift in rank, with a chi-square above `bar`; or 0. */
size_t find_shift(const struct search *search, size_t start, size_t end, double bar);

/* The step near `edge`, between levels that reach from `start` to `end`. */
struct change place_step(const struct search *search, size_t start, size_t edge, size_t end);
