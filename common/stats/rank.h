/* The Mann-Whitney test and the Hodges-Lehmann interval, in time and memory far below the number of
 * pairs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Borrowed samples, at least one, in ascending order. */
struct sorted {
	const double *at;
	size_t len;
};

/* How many pairs have y - x > limit. Takes linear time. */
uint64_t pairs_above(struct sorted x, struct sorted y, double limit);

/* The difference y - x of that rank among all pairs, where 1 is the smallest. */
double ranked_difference(struct sorted x, struct sorted y, uint64_t rank);

/* The two-sided chance of a count of at least `pairs`, for samples of one distribution. */
double rank_test_p(size_t nx, size_t ny, uint64_t pairs);

/* The 95% interval of the shift from x to y. False if there are too few samples for one. */
bool shift_interval(struct sorted x, struct sorted y, double *low, double *high);

/* The fewest samples a side with which p can be as low as `level`. */
size_t samples_for_proof(double level);
