#include "common/stats/quantile.h"

#include <math.h>
#include <stdint.h>

/* Moves the values below `limit` to the front, without a branch on the data, and counts them. */
static size_t partition(double *values, size_t count, double limit)
{
	size_t below = 0;

	for (size_t i = 0; i < count; i++) {
		double value = values[i];

		values[i] = values[below];
		values[below] = value;
		below += value < limit;
	}
	return below;
}

/* Quickselect: puts at values[rank] what sorting would, with no smaller value after it. */
static void select_rank(double *values, size_t count, size_t rank)
{
	uint64_t random = count;

	while (count > 1) {
		double pivot;
		size_t split;

		random = random * 6364136223846793005U + 1442695040888963407U;
		pivot = values[(random >> 16) % count];
		split = partition(values, count, pivot);
		if (split == 0) { /* the pivot is the least value: set all its copies aside */
			split = partition(values, count, nextafter(pivot, INFINITY));
			if (rank < split || split == 0)
				return;
		}
		if (rank < split) {
			count = split;
		} else {
			values += split;
			count -= split;
			rank -= split;
		}
	}
}

double percentile(double *values, size_t count, double percent)
{
	if (count == 0)
		return NAN;

	struct rank rank = rank_of_percentile(count, percent);
	double next = INFINITY;

	select_rank(values, count, rank.below);
	if (rank.fraction == 0)
		return values[rank.below];
	for (size_t i = rank.below + 1; i < count; i++)
		if (values[i] < next)
			next = values[i];
	return interpolate(values[rank.below], next, rank.fraction);
}
