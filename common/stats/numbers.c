#include "common/stats/numbers.h"

#include "common/base/alloc.h"
#include "common/stats/quantile.h"

enum { INSERTION_SORT_MOST = 16 };

static void start_exact(struct numbers *list)
{
	struct number *exact = allocate(list->cap, sizeof *exact);

	for (size_t i = 0; i < list->len; i++)
		exact[i] = numbers_get(list, i);
	list->exact = exact;
}

void numbers_prepare(struct numbers *list, struct number value)
{
	if (list->len == list->cap) {
		/* Starts small, as there may be a list for each of a million groups. */
		list->cap += list->cap / 2 + 3;
		list->reals = reallocate(list->reals, list->cap, sizeof *list->reals);
		if (list->exact)
			list->exact = reallocate(list->exact, list->cap, sizeof *list->exact);
	}
	if (!list->exact && value.is_integer && fabs(value.real) >= EXACT_IN_DOUBLE)
		start_exact(list);
	if (list->exact)
		list->exact[list->len] = value;
}

/* It takes minima and maxima all the way, as a branch to stop early would be guessed badly. */
static void insertion_sort(double *values, size_t count)
{
	for (size_t next = 1; next < count; next++) {
		double value = values[next];

		for (size_t i = 0; i < next; i++) {
			double other = values[i];

			values[i] = MIN(other, value);
			value = MAX(other, value);
		}
		values[next] = value;
	}
}

/* Merges the sorted values before `middle` with those after it. Branches would be guessed badly. */
static void merge(double *values, size_t middle, size_t count, double *spare)
{
	size_t left = 0;
	size_t right = middle;

	memcpy(spare, values, middle * sizeof *values);
	while (left < middle && right < count) {
		bool from_right = values[right] < spare[left];

		values[left + right - middle] = MIN(values[right], spare[left]);
		right += from_right;
		left += !from_right;
	}
	memcpy(values + left + right - middle, spare + left, (middle - left) * sizeof *values);
}

/* A merge sort, which without a call for each comparison is several times faster than qsort. */
static void sort_reals(double *values, size_t count)
{
	for (size_t start = 0; start < count; start += INSERTION_SORT_MOST)
		insertion_sort(values + start, MIN(INSERTION_SORT_MOST, count - start));
	if (count <= INSERTION_SORT_MOST)
		return;

	double *spare = reallocate(NULL, count, sizeof *spare);

	for (size_t run = INSERTION_SORT_MOST; run < count; run *= 2)
		for (size_t start = 0; start + run < count; start += 2 * run)
			merge(values + start, run, MIN(2 * run, count - start), spare);
	free(spare);
}

static int compare_exact(const void *a, const void *b)
{
	return number_compare(*(const struct number *)a, *(const struct number *)b);
}

void numbers_sort(struct numbers *list)
{
	sort_reals(list->reals, list->len);
	if (list->exact)
		qsort(list->exact, list->len, sizeof *list->exact, compare_exact);
}

struct number numbers_percentile(struct numbers *list, double percent)
{
	if (!list->exact)
		return number_of_real(percentile(list->reals, list->len, percent));
	numbers_sort(list);
	return numbers_sorted_percentile(list, percent);
}

struct number numbers_sorted_percentile(const struct numbers *list, double percent)
{
	struct rank rank = rank_of_percentile(list->len, percent);
	struct number low = numbers_get(list, rank.below);

	if (rank.fraction == 0)
		return low;

	struct number high = numbers_get(list, rank.below + 1);
	double real = interpolate(low.real, high.real, rank.fraction);

	if (!low.is_integer || !high.is_integer || fabs(real) < EXACT_IN_DOUBLE)
		return number_of_real(real);

	long double step = (long double)(high.integer - low.integer) * rank.fraction;

	return number_of_integer(low.integer + (int128)step);
}

void numbers_clear(struct numbers *list)
{
	if (list->exact)
		numbers_free(list);
	list->len = 0;
}

void numbers_free(struct numbers *list)
{
	free(list->reals);
	free(list->exact);
	*list = (struct numbers){ 0 };
}
