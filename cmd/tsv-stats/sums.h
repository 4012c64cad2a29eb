/* Figures that need no more than running sums. Each struct starts zeroed. */
#pragma once

#include "common/stats/numbers.h"

/* Integers are summed exactly, and the rest with what rounding took from them (Neumaier). */
struct total {
	int128 integers;
	double reals, lost;
	uint64_t count;
	bool has_reals;
};

/* False if the total no longer fits. */
static inline bool total_add(struct total *total, const struct number *value)
{
	total->count++;
	if (value->is_integer)
		return !__builtin_add_overflow(total->integers, value->integer, &total->integers);

	double sum = total->reals + value->real, taken = sum - total->reals;

	total->lost += (total->reals - (sum - taken)) + (value->real - taken);
	total->reals = sum;
	total->has_reals = true;
	return isfinite(sum);
}

/* Welford's sums, of distances from the first value, which are exact for large integers too. */
struct spread {
	struct number first;
	long double mean, squares;
	uint64_t count;
};

void spread_add(struct spread *spread, const struct number *value);

struct logs {
	long double sum;
	uint64_t count;
};

void logs_add(struct logs *logs, const struct number *value);

/* Each is NAN where there are too few values, and the geometric mean if one is negative. */
struct number sum_of(const struct total *total);
struct number mean_of(const struct total *total);
struct number stddev_of(const struct spread *spread);
struct number geomean_of(const struct logs *logs);
