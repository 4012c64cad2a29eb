/*
 * A list of numbers that costs a double each, yet keeps 64-bit integers exact. A list starts
 * zeroed and ends with numbers_free.
 */
#pragma once

#include <math.h>

#include "common/base/number.h"

struct numbers {
	double *reals;
	struct number
		*exact; /* NULL until an integer is too large for a double; then all of them */
	size_t len, cap;
};

/* Below this, a double holds every integer. */
#define EXACT_IN_DOUBLE 0x1p53

/* Makes room for one more number, and stores its exact form if the list needs that. */
void numbers_prepare(struct numbers *list, struct number value);

static inline void numbers_add(struct numbers *list, struct number value)
{
	if (list->len == list->cap || list->exact || fabs(value.real) >= EXACT_IN_DOUBLE)
		numbers_prepare(list, value);
	list->reals[list->len++] = value.real;
}

/* A whole number comes back as an integer, however it was written. */
static inline struct number numbers_get(const struct numbers *list, size_t place)
{
	double real = list->reals[place];

	if (list->exact)
		return list->exact[place];
	if (fabs(real) < EXACT_IN_DOUBLE && real == (double)(int64_t)real)
		return number_of_integer((int64_t)real);
	return number_of_real(real);
}

/* Adds a number of another list. A double is not taken apart to see whether it is whole. */
static inline void numbers_add_from(struct numbers *list, const struct numbers *from, size_t place)
{
	numbers_add(list, from->exact ? from->exact[place] : number_of_real(from->reals[place]));
}

/* Ascending. The list must hold no NAN. */
void numbers_sort(struct numbers *list);

/*
 * As percentile(), so NAN for an empty list. Between integers too large for a double, the
 * result is rounded down to an integer. Reorders the list.
 */
struct number numbers_percentile(struct numbers *list, double percent);

/* The same for a sorted list that is not empty, in constant time. */
struct number numbers_sorted_percentile(const struct numbers *list, double percent);

/* Empties the list and keeps its room. */
void numbers_clear(struct numbers *list);
void numbers_free(struct numbers *list);
