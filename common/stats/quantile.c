#include "common/stats/quantile.h"

#include <math.h>
#include <stdint.h>

/* Among so few, a bad pivot costs little. */
enum { FEW = 256 };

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

/* Quickselect. The pivot is the value in the place sought, which suits values roughly in order, or
 * else random. */
double select_rank(double *values, size_t count, size_t rank)
{
	uint64_t random = count;
	double least = NAN; /* the last pivot that was set aside below the rest */

	for (size_t place = rank; count > 1;) {
		double pivot = values[place];

		values[place] = values[count - 1];

		/* A pivot that comes again may have many copies, which all go below it. */
		size_t split = partition(values, count - 1,
					 pivot == least ? nextafter(pivot, INFINITY) : pivot);

		values[count - 1] = values[split];
		values[split] = pivot;
		if (rank == split || (rank < split && pivot == least))
			break;
		if (rank < split) {
			count = split;
		} else {
			least = pivot;
			values += split + 1;
			count -= split + 1;
			rank -= split + 1;
		}
		random = random * 6364136223846793005U + 1442695040888963407U;
		place = count <= FEW ? rank : (size_t)(random >> 16) % count;
	}
	return values[rank];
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
