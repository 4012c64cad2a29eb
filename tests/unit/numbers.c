/* A list of numbers against qsort, with and without integers too large for a double. */
#include "common/stats/numbers.h"
#include "common/base/alloc.h"
#include "common/stats/quantile.h"
#include "tests/unit/unit.h"

enum { ROUNDS = 300, MOST = 201 };

static int ascending(const void *a, const void *b)
{
	return number_compare(*(const struct number *)a, *(const struct number *)b);
}

static struct number draw(bool may_be_large)
{
	if (may_be_large && lrand48() % 2)
		return number_of_integer((int128)UINT64_MAX - lrand48() % 1000);
	return lrand48() % 2 ? number_of_integer(lrand48() % 20 - 10) : number_of_real(drand48());
}

/* Fills the list, and `sorted` with the same numbers. Their count is odd. */
static size_t fill(struct numbers *list, struct number *sorted, int seed)
{
	srand48(seed);

	size_t count = (size_t)lrand48() % MOST | 1;

	numbers_clear(list);
	for (size_t i = 0; i < count; i++) {
		sorted[i] = draw(seed % 2);
		numbers_add(list, sorted[i]);
	}
	qsort(sorted, count, sizeof *sorted, ascending);
	return count;
}

static void sorting_agrees_with_qsort(void **state)
{
	struct numbers list = { 0 };
	struct number sorted[MOST];

	(void)state;
	for (int seed = 0; seed < ROUNDS; seed++) {
		size_t count = fill(&list, sorted, seed);

		numbers_sort(&list);
		assert_int_equal(list.len, count);
		for (size_t i = 0; i < count; i++) {
			assert_int_equal(number_compare(numbers_get(&list, i), sorted[i]), 0);
			assert_int_equal(numbers_get(&list, i).is_integer, sorted[i].is_integer);
		}
	}
	numbers_free(&list);
}

static void the_median_is_the_middle_number(void **state)
{
	struct numbers list = { 0 };
	struct number sorted[MOST];

	(void)state;
	for (int seed = 0; seed < ROUNDS; seed++) {
		size_t middle = fill(&list, sorted, seed) / 2;

		assert_int_equal(number_compare(numbers_percentile(&list, 50), sorted[middle]), 0);
	}
	numbers_free(&list);
}

/* Without ties, with many and with nothing else; sorted, shuffled and reversed. */
static void every_rank_is_selected_in_any_order(void **state)
{
	enum { COUNT = 600 };
	double values[COUNT];

	(void)state;
	for (size_t trial = 0; trial < 9 * COUNT / 7; trial++) {
		size_t copies = (size_t[]){ 1, 40, COUNT }[trial % 3];
		size_t stride = (size_t[]){ 1, 251, COUNT - 1 }[trial / 3 % 3];
		size_t rank = trial / 9 * 7;
		size_t wanted = rank / copies;

		for (size_t i = 0; i < COUNT; i++) {
			size_t level = i * stride % COUNT / copies;

			values[i] = (double)level;
		}
		assert_true(select_rank(values, COUNT, rank) == (double)wanted);
		for (size_t i = 0; i < COUNT; i++)
			assert_true(i < rank ? values[i] <= values[rank]
					     : values[i] >= values[rank]);
	}
}

static void a_percentile_interpolates(void **state)
{
	(void)state;
	assert_true(percentile((double[]){ 40, 10, 30, 20, 80 }, 5, 87.5) == 60);
	assert_true(percentile((double[]){ 40, 10, 30, 20 }, 4, 50) == 25);
	assert_true(percentile((double[]){ 40, 10 }, 2, 100) == 40);
	assert_true(isnan(percentile(NULL, 0, 50)));
}

static void a_percentile_between_large_integers_is_an_integer(void **state)
{
	struct numbers list = { 0 };

	(void)state;
	numbers_add(&list, number_of_integer(UINT64_MAX));
	numbers_add(&list, number_of_integer(UINT64_MAX - 101));
	assert_true(numbers_percentile(&list, 50).integer == UINT64_MAX - 51);
	assert_true(numbers_percentile(&list, 100).integer == UINT64_MAX);
	for (int sign = -1; sign <= 1; sign += 2) {
		int128 least_large = sign * (((int128)1 << 53) + 1);

		numbers_clear(&list);
		numbers_add(&list, number_of_integer(least_large));
		assert_true(numbers_percentile(&list, 50).integer == least_large);
	}
	numbers_add(&list, number_of_real(1e20));
	assert_true(numbers_percentile(&list, 50).real == 5e19 + 0x1p52);
	numbers_free(&list);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sorting_agrees_with_qsort),
		cmocka_unit_test(the_median_is_the_middle_number),
		cmocka_unit_test(every_rank_is_selected_in_any_order),
		cmocka_unit_test(a_percentile_interpolates),
		cmocka_unit_test(a_percentile_between_large_integers_is_an_integer),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
