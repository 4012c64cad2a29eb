/* The rank statistics of tsv-diff, against their definitions worked out the slow way. */
#include <math.h>

#include "common/base/alloc.h"
#include "common/stats/rank.h"
#include "tests/unit/unit.h"

enum { ROUNDS = 300, MOST_SAMPLES = 24, MOST_PAIRS = MOST_SAMPLES * MOST_SAMPLES };

struct trial {
	double x_values[MOST_SAMPLES], y_values[MOST_SAMPLES];
	struct sorted x, y;
	double differences[MOST_PAIRS]; /* ascending */
	size_t pairs;
};

static int ascending(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

/* Heavy ties, smooth noise, or values of either sign and of any size. */
static double draw(int kind)
{
	if (kind == 0)
		return (double)(lrand48() % 4);
	if (kind == 1)
		return 1000 + 50 * drand48();
	return ldexp(drand48() - 0.5, (int)(lrand48() % 2000) - 1070);
}

static struct sorted draw_samples(double *values, int kind)
{
	size_t count = 1 + (size_t)lrand48() % MOST_SAMPLES;

	for (size_t i = 0; i < count; i++)
		values[i] = draw(kind);
	qsort(values, count, sizeof *values, ascending);
	return (struct sorted){ values, count };
}

static void draw_trial(struct trial *trial, int seed)
{
	srand48(seed);
	trial->x = draw_samples(trial->x_values, seed % 3);
	trial->y = draw_samples(trial->y_values, seed % 3);
	trial->pairs = 0;
	for (size_t i = 0; i < trial->x.len; i++)
		for (size_t j = 0; j < trial->y.len; j++)
			trial->differences[trial->pairs++] = trial->y.at[j] - trial->x.at[i];
	qsort(trial->differences, trial->pairs, sizeof(double), ascending);
}

/* P(U = u), from the chance that the largest sample is a y, which then beats every x. */
static double chance_of(size_t nx, size_t ny, size_t u)
{
	static double known[MOST_SAMPLES + 1][MOST_SAMPLES + 1][MOST_PAIRS + 1];
	double *chance = &known[nx][ny][u];

	if (u > nx * ny)
		return 0;
	if (nx == 0 || ny == 0)
		return 1;
	if (*chance == 0) {
		double y_largest = u >= nx ? chance_of(nx, ny - 1, u - nx) : 0;
		double x_largest = chance_of(nx - 1, ny, u);

		*chance = ((double)ny * y_largest + (double)nx * x_largest) / (double)(nx + ny);
	}
	return *chance;
}

static void pairs_are_counted_as_if_listed(void **state)
{
	struct trial trial;

	(void)state;
	for (int seed = 0; seed < ROUNDS; seed++) {
		draw_trial(&trial, seed);

		double limit = trial.differences[(size_t)lrand48() % trial.pairs];
		uint64_t above = 0;

		for (size_t i = 0; i < trial.pairs; i++)
			above += trial.differences[i] > limit;
		assert_int_equal(pairs_above(trial.x, trial.y, limit), above);
	}
}

static void differences_are_ranked_as_if_sorted(void **state)
{
	struct trial trial;

	(void)state;
	for (int seed = 0; seed < ROUNDS; seed++) {
		draw_trial(&trial, seed);
		for (size_t i = 0; i < trial.pairs; i++)
			assert_true(ranked_difference(trial.x, trial.y, i + 1) ==
				    trial.differences[i]);
	}
}

static void p_is_twice_the_tail(void **state)
{
	(void)state;
	for (size_t nx = 1; nx <= MOST_SAMPLES; nx++) {
		for (size_t ny = 1; ny <= MOST_SAMPLES; ny++) {
			double tail = 0;

			for (size_t u = nx * ny + 1; u-- > 0;) {
				tail += chance_of(nx, ny, u);
				assert_true(fabs(rank_test_p(nx, ny, u) / fmin(1, 2 * tail) - 1) <
					    1e-10);
			}
		}
	}
}

static void p_is_exact_for_the_largest_counted_shapes(void **state)
{
	const double orderings_50_50 = 100891344545564193334812497256.0;

	(void)state;
	assert_true(fabs(rank_test_p(50, 50, 2500) * orderings_50_50 - 2) < 1e-12);
	assert_true(fabs(rank_test_p(1, 2500, 2001) - 2 * 500.0 / 2501) < 1e-12);
}

static void the_normal_p_continues_the_exact_one(void **state)
{
	(void)state;
	for (uint64_t percent = 50; percent <= 65; percent++) {
		double exact = rank_test_p(50, 50, 25 * percent);
		double normal = rank_test_p(50, 52, 26 * percent);

		assert_true(fabs(exact - normal) < 0.01);
	}
}

static void the_interval_leaves_out_the_tails(void **state)
{
	struct trial trial;

	(void)state;
	for (int seed = 0; seed < ROUNDS; seed++) {
		double low = NAN, high = NAN, tail = 0;
		size_t k = 0;

		draw_trial(&trial, seed);
		while ((tail += chance_of(trial.x.len, trial.y.len, k)) <= 0.025 + 1e-12)
			k++;
		assert_int_equal(shift_interval(trial.x, trial.y, &low, &high), k > 0);
		if (k > 0) {
			assert_true(low == trial.differences[k - 1]);
			assert_true(high == trial.differences[trial.pairs - k]);
		}
	}
}

/* The differences are 0 to 3599, and U has a standard deviation of 190.5. */
static void the_normal_interval_leaves_out_the_tails(void **state)
{
	double x[60], y[60], low, high;

	(void)state;
	for (int i = 0; i < 60; i++) {
		x[i] = i - 59;
		y[i] = 60 * i;
	}
	assert_true(
		shift_interval((struct sorted){ x, 60 }, (struct sorted){ y, 60 }, &low, &high));
	assert_true(low == 1426 && high == 3599 - 1426);
}

static void more_tests_need_more_samples(void **state)
{
	(void)state;
	assert_int_equal(samples_for_proof(rank_test_p(4, 4, 16)), 4);
	assert_int_equal(samples_for_proof(0.05), 4);
	assert_int_equal(samples_for_proof(0.05 / 20), 6);
	assert_int_equal(samples_for_proof(0.05 / 200), 8);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pairs_are_counted_as_if_listed),
		cmocka_unit_test(differences_are_ranked_as_if_sorted),
		cmocka_unit_test(p_is_twice_the_tail),
		cmocka_unit_test(p_is_exact_for_the_largest_counted_shapes),
		cmocka_unit_test(the_normal_p_continues_the_exact_one),
		cmocka_unit_test(the_interval_leaves_out_the_tails),
		cmocka_unit_test(the_normal_interval_leaves_out_the_tails),
		cmocka_unit_test(more_tests_need_more_samples),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
