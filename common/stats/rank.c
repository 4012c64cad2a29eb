#include "common/stats/rank.h"

#include <math.h>

#include "common/base/intern.h"
#include "common/base/number.h"
#include "common/stats/quantile.h"

/* Up to this many pairs the distribution of U is counted; beyond, it is taken as normal. */
enum { EXACT_PAIRS_MOST = 2500 };

/* Up to this many, listing the pairs is quicker than searching among them. */
enum { LISTED_PAIRS_MOST = 256 };

static const double interval_tail = 0.025;
static const double interval_tail_z = 1.959963984540054;

/* How a limit divides the differences y - x. */
struct division {
	uint64_t above;
	double least_above, greatest_other;
};

/*
 * As a grid, the differences rise with y and fall with x, so those above the limit are fenced off
 * by a staircase. This walks down it, and so meets the nearest difference on either side.
 */
static struct division divide(struct sorted x, struct sorted y, double limit)
{
	struct division division = { 0, INFINITY, -INFINITY };
	size_t i = 0;

	for (size_t j = 0; j < y.len; j++) {
		while (i < x.len && y.at[j] - x.at[i] > limit)
			i++;
		division.above += i;
		if (i > 0)
			division.least_above = MIN(division.least_above, y.at[j] - x.at[i - 1]);
		if (i < x.len)
			division.greatest_other = MAX(division.greatest_other, y.at[j] - x.at[i]);
	}
	return division;
}

uint64_t pairs_above(struct sorted x, struct sorted y, double limit)
{
	return divide(x, y, limit).above;
}

/*
 * Lists only the differences that could have the rank. One that is i and j steps from the grid's
 * lowest corner is no less than the i * j between it and that corner.
 */
static double rank_by_listing(struct sorted x, struct sorted y, uint64_t rank)
{
	double listed[LISTED_PAIRS_MOST];
	size_t count = 0;

	for (size_t i = 1; i <= x.len; i++)
		for (size_t j = 1; j <= y.len && i * j <= rank; j++)
			listed[count++] = y.at[j - 1] - x.at[x.len - i];
	return select_rank(listed, count, rank - 1);
}

/* Halves a range whose ends are always real differences, until they meet. */
static double rank_by_halving(struct sorted x, struct sorted y, uint64_t rank)
{
	uint64_t pairs = (uint64_t)x.len * y.len;
	double low = y.at[0] - x.at[x.len - 1];
	double high = y.at[y.len - 1] - x.at[0];

	while (low < high) {
		double middle = low + (high - low) / 2;
		struct division division = divide(x, y, middle < high ? middle : low);

		if (pairs - division.above >= rank)
			high = division.greatest_other;
		else
			low = division.least_above;
	}
	return low;
}

double ranked_difference(struct sorted x, struct sorted y, uint64_t rank)
{
	if ((uint64_t)x.len * y.len <= LISTED_PAIRS_MOST)
		return rank_by_listing(x, y, rank);
	return rank_by_halving(x, y, rank);
}

/*
 * P(U <= u) for each u up to half the pairs. The number of orderings with U = u is the
 * coefficient of q^u in the product, over i from 1 to `fewer`, of (1 - q^(more + i)) / (1 - q^i).
 * Their sum is at most C(100, 50), which fits 128 bits.
 */
static double *count_distribution(size_t fewer, size_t more)
{
	size_t len = fewer * more / 2 + 1;
	int128 ways[EXACT_PAIRS_MOST / 2 + 1] = { 1 };
	int128 orderings = 1;

	for (size_t i = 1; i <= fewer; i++) {
		for (size_t u = len - 1; u >= more + i; u--)
			ways[u] -= ways[u - more - i];
		for (size_t u = i; u < len; u++)
			ways[u] += ways[u - i];
		orderings = orderings * (int128)(more + i) / (int128)i;
	}

	double *at_most = allocate(len, sizeof *at_most);
	int128 sum = 0;

	for (size_t u = 0; u < len; u++) {
		sum += ways[u];
		at_most[u] = (double)sum / (double)orderings;
	}
	return at_most;
}

/* count_distribution, kept for the life of the thread. */
static const double *exact_distribution(size_t nx, size_t ny)
{
	static _Thread_local struct intern shapes;
	static _Thread_local ARRAY(double *) distributions;
	size_t shape[2] = { MIN(nx, ny), MAX(nx, ny) };
	size_t number = intern_add(&shapes, KEY_OF(shape));

	if (number == distributions.len)
		ARRAY_PUSH(distributions, count_distribution(shape[0], shape[1]));
	return distributions.at[number];
}

static double standard_deviation(size_t nx, size_t ny)
{
	return sqrt((double)nx * (double)ny * (double)(nx + ny + 1) / 12);
}

double rank_test_p(size_t nx, size_t ny, uint64_t pairs)
{
	uint64_t all = (uint64_t)nx * ny;

	if (pairs <= all / 2)
		return 1;
	if (all <= EXACT_PAIRS_MOST)
		return fmin(1, 2 * exact_distribution(nx, ny)[all - pairs]);

	double z = ((double)pairs - 0.5 - (double)all / 2) / standard_deviation(nx, ny);

	return erfc(z / M_SQRT2);
}

/* The largest k for which P(U < k) is within the interval's tail. */
static uint64_t interval_rank(size_t nx, size_t ny)
{
	uint64_t all = (uint64_t)nx * ny;

	if (all > EXACT_PAIRS_MOST) {
		double k = (double)all / 2 + 0.5 - interval_tail_z * standard_deviation(nx, ny);

		return k > 0 ? (uint64_t)k : 0;
	}

	const double *at_most = exact_distribution(nx, ny);
	uint64_t k = 0;

	while (at_most[k] <= interval_tail)
		k++;
	return k;
}

bool shift_interval(struct sorted x, struct sorted y, double *low, double *high)
{
	uint64_t k = interval_rank(x.len, y.len);

	if (k == 0)
		return false;
	*low = ranked_difference(x, y, k);
	*high = -ranked_difference(y, x, k);
	return true;
}

size_t samples_for_proof(double level)
{
	size_t n = 1;

	while (rank_test_p(n, n, (uint64_t)n * n) > level)
		n++;
	return n;
}
