/* Percentiles, by linear interpolation between the two nearest ranks. */
#pragma once

#include <stddef.h>

/* Where a percentile lies in sorted values: `fraction` of the way from values[below] to the next.
 */
struct rank {
	size_t below;
	double fraction;
};

static inline struct rank rank_of_percentile(size_t count, double percent)
{
	double place = percent * (double)(count - 1) / 100;
	size_t below = (size_t)place;

	return (struct rank){ below, place - (double)below };
}

static inline double interpolate(double low, double high, double fraction)
{
	return low + (high - low) * fraction;
}

/* Puts at values[rank] what sorting would, with no smaller value after it, and returns it. */
double select_rank(double *values, size_t count, size_t rank);

/* `percent` is from 0 to 100. Reorders the values, in linear time. NAN if there are none. */
double percentile(double *values, size_t count, double percent);
