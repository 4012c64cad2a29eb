/* The sequential rule: its lines, its guarantees on seeded noise, and the figures that it gives. */
#include "common/stats/sequential.h"
#include "common/base/alloc.h"
#include "tests/unit/unit.h"

#define assert_near(a, b) assert_true(fabs((a) - (b)) < 1e-6)
#define ROUNDS(...) (const double[][2]){ __VA_ARGS__ }, LENGTH_OF(((double[][2]){ __VA_ARGS__ }))

enum { CAP = 200, TRIES = 1000 };

static const struct terms lower = { .threshold_pct = 5 };
static const struct terms timed = { .threshold_pct = 5, .is_timed = true };
static const struct test_context alone = { .tests = 1 };

struct end {
	struct judgement figures;
	size_t rounds, wanted;
};

static struct end finish(struct sequential *test, struct test_context context)
{
	struct end end = { sequential_judgement(test, false), test->rounds,
			   sequential_rounds_wanted(test, context) };

	return end;
}

/* Plays `count` rounds, going through the pairs again and again. */
static struct end cycle(struct terms terms, struct test_context context, size_t count,
			const double (*pairs)[2], size_t len)
{
	struct sequential test = sequential_start(terms);

	for (size_t i = 0; i < count; i++)
		sequential_add(&test, number_of_real(pairs[i % len][0]),
			       number_of_real(pairs[i % len][1]));
	sequential_weigh(&test, context);
	return finish(&test, context);
}

/* The same ratio in each round, on a machine that drifts too much for it to be exact. */
static struct end drift(struct terms terms, size_t tests, size_t count, double ratio)
{
	return cycle(terms, (struct test_context){ .tests = tests }, count,
		     ROUNDS({ 100, 100 * ratio }, { 200, 200 * ratio }, { 150, 150 * ratio }));
}

#define assert_end(played, expected, count)                                  \
	do {                                                                 \
		struct end ended = (played);                                 \
		assert_int_equal(ended.figures.verdict, VERDICT_##expected); \
		assert_int_equal(ended.rounds, count);                       \
	} while (0)

static void a_clear_change_takes_the_rounds_that_the_manual_says(void **state)
{
	(void)state;
	assert_end(drift(lower, 1, CAP, 2), REGRESSION, 8);
	assert_end(drift(lower, 6, CAP, 2), REGRESSION, 11);
	assert_end(drift(lower, 20, CAP, 2), REGRESSION, 13);
	assert_end(drift(lower, 200, CAP, 2), REGRESSION, 17);
	assert_end(drift(lower, 20, CAP, 0.5), IMPROVEMENT, 13);
	assert_end(drift(lower, 200, CAP, 1), SAME, 6);
}

static void the_margin_divides_same_from_changed(void **state)
{
	struct terms higher = { .threshold_pct = 5, .higher_is_better = true };

	(void)state;
	assert_end(drift(lower, 1, CAP, 1.05), SAME, 7);
	assert_end(drift(lower, 1, CAP, 1.0501), REGRESSION, 12);
	assert_end(drift(lower, 1, CAP, 1 / 1.05), SAME, 6);
	assert_end(drift(lower, 1, CAP, 1 / 1.0501), IMPROVEMENT, 11);
	assert_end(drift(higher, 1, CAP, 1 / 1.0501), REGRESSION, 12);
	assert_end(drift(higher, 1, CAP, 1.0501), IMPROVEMENT, 11);
	assert_end(drift((struct terms){ 0 }, 1, CAP, 1.000001), REGRESSION, 8);
}

static void a_floor_is_a_margin_for_small_values(void **state)
{
	(void)state;
	for (int pct = 0; pct <= 5; pct += 5) {
		struct terms terms = { .threshold_pct = pct, .floor = 2 };

		assert_end(cycle(terms, alone, CAP, ROUNDS({ 0, 2 }, { 5, 7 })), SAME, pct ? 7 : 6);
		assert_end(cycle(terms, alone, CAP, ROUNDS({ 0, 2.01 }, { 5, 7.01 })), REGRESSION,
			   12);
	}
}

static void a_verdict_needs_most_rounds_too(void **state)
{
	(void)state;
	/* Every round is past the line of 0.4 margins, but only half are beyond the margin. */
	assert_end(cycle(lower, alone, 18, ROUNDS({ 100, 104.9 }, { 100, 200 })), INCONCLUSIVE, 18);
	assert_end(cycle(lower, alone, 6, ROUNDS({ 100, 96 }, { 100, 50 })), INCONCLUSIVE, 6);
	assert_end(cycle(lower, alone, 18, ROUNDS({ 100, 50 }, { 100, 96 })), IMPROVEMENT, 11);
	assert_end(cycle(lower, alone, 18, ROUNDS({ 100, 96 }, { 100, 50 })), SAME, 7);
	/* Most rounds are better, yet that cannot be proven, and in the end it is enough not to be
	 * worse. */
	assert_end(cycle(lower, alone, 300, ROUNDS({ 100, 95 }, { 100, 95 }, { 100, 104 })), SAME,
		   CAP);
}

static void repeats_decide_in_three_rounds(void **state)
{
	struct test_context coarse = { .tests = 1, .is_coarse = true };
	struct end near =
		cycle(lower, alone, 9, ROUNDS({ 1000, 1100 }, { 1002.5, 1101 }, { 1000, 1102.5 }));

	(void)state;
	assert_end(near, REGRESSION, 3);
	assert_near(near.figures.pct, 10.1);
	assert_near(near.figures.low_pct, 100 * (1101 / 1002.5 - 1));
	assert_near(near.figures.high_pct, 10.25);
	assert_true(isnan(near.figures.p));
	assert_end(cycle(lower, alone, 9, ROUNDS({ 1000, 1100 }, { 1002.6, 1100 })), REGRESSION, 8);
	assert_end(cycle(lower, alone, 9, ROUNDS({ 1000, 1100 }, { 1000, 1100 }, { 1000, 1097 })),
		   REGRESSION, 8);
	assert_end(cycle((struct terms){ .floor = 60 }, alone, 9, ROUNDS({ 0, 1 }, { 3, 2 })), SAME,
		   3);
	assert_end(cycle(lower, alone, 9, ROUNDS({ -1000, -1040 }, { -1001, -1040 })), SAME, 3);
	assert_end(cycle(lower, alone, 9, ROUNDS({ 0, 0 })), SAME, 3);
	assert_end(cycle(lower, alone, 9, ROUNDS({ 0, 1 })), REGRESSION, 3);
	assert_end(cycle(lower, alone, 9, ROUNDS({ 1, 0 })), SUSPECT, 3);
	assert_end(cycle(lower, coarse, 9, ROUNDS({ 5, 5 })), SAME, 3);
	assert_end(cycle(lower, coarse, 9, ROUNDS({ 5, 6 })), REGRESSION, 8);
}

static bool flickers(const double (*pairs)[2], size_t len)
{
	struct sequential test = sequential_start(lower);

	for (size_t i = 0; i < len; i++)
		sequential_add(&test, number_of_real(pairs[i][0]), number_of_real(pairs[i][1]));

	return sequential_flickers(&test);
}

static void a_flicker_is_a_repeat_and_a_jump(void **state)
{
	(void)state;
	assert_true(flickers(ROUNDS({ 100, 1 }, { 106, 1 }, { 100, 1 })));
	assert_true(flickers(ROUNDS({ 100, 100 }, { 100, 106 }, { 100, 106 })));
	assert_false(flickers(ROUNDS({ 100, 1 }, { 105, 1 }, { 100, 1 })));
	assert_false(flickers(ROUNDS({ 100, 1 }, { 106, 1 }, { 101, 1 })));
	assert_false(flickers(ROUNDS({ 100, 1 }, { 106, 1 })));
}

static void the_figures_are_of_the_rounds_weighed(void **state)
{
	struct end end = cycle(lower, alone, 9, ROUNDS({ 100, 150 }, { 200, 400 }, { 300, 390 }));
	double evidence = 0.1 * pow(1.9, 8) + 0.45 * pow(1.5, 8) + 0.45 * pow(1.3, 8);

	(void)state;
	assert_int_equal(end.figures.n_base, 8);
	assert_near(end.figures.cand.real, 390);
	assert_near(end.figures.pct, 50);
	assert_near(end.figures.delta.real, 90);
	assert_true(end.figures.is_paired);
	assert_near(end.figures.p, 1 / evidence);
	assert_true(end.figures.low_pct > 30 && end.figures.low_pct < 31);
	assert_true(end.figures.high_pct > 100 && end.figures.high_pct < 105);
	assert_near(drift(lower, 1, 9, 0.5).figures.p, 1 / evidence);
	assert_near(drift(lower, 1, 9, 1).figures.p, 1);
	assert_true(isnan(drift(lower, 1, 5, 2).figures.low_pct));
	assert_near(drift(lower, 1, 9, 0).figures.low_pct, -100);
	assert_near(drift(lower, 1, 1, 2).figures.pct, 100);
	assert_end(drift(lower, 1, 0, 2), INCONCLUSIVE, 0);
}

/* The bets follow the mean, which a few rounds can draw away from the median. */
static void the_interval_holds_the_change(void **state)
{
	struct terms wide = { .threshold_pct = 50 };
	struct test_context late = { .tests = 1, .least_rounds = CAP };
	struct end up = cycle(wide, late, CAP, ROUNDS({ 100, 160 }, { 200, 320 }, { 150, 100 }));
	struct end down = cycle(wide, late, CAP, ROUNDS({ 160, 100 }, { 320, 200 }, { 100, 150 }));

	(void)state;
	assert_near(up.figures.pct, 60);
	assert_near(up.figures.high_pct, 60);
	assert_near(down.figures.low_pct, -37.5);
}

static void a_ratio_needs_a_base_and_no_negative_value(void **state)
{
	struct end negative =
		cycle(lower, alone, 9, ROUNDS({ -100, -50 }, { -200, -100 }, { -300, -150 }));
	struct end some_zeros = cycle(lower, alone, 9, ROUNDS({ 0, 5 }, { 1, 5 }, { 1, 5 }));

	(void)state;
	assert_end(negative, REGRESSION, 8);
	assert_end(cycle(lower, alone, 9, ROUNDS({ -100, -101 }, { -200, -202 })), SAME, 6);
	assert_near(negative.figures.pct, 50);
	assert_true(isnan(negative.figures.low_pct));
	assert_true(isnan(cycle(lower, alone, 9, ROUNDS({ 9, -1 }, { 8, 1 })).figures.low_pct));
	assert_true(isnan(cycle(lower, alone, 9, ROUNDS({ 0, 1 }, { 0, 2 })).figures.low_pct));
	assert_true(isnan(cycle((struct terms){ .floor = 60 }, alone, 3, ROUNDS({ 3, 2 }, { 0, 1 }))
				  .figures.high_pct));
	assert_near(some_zeros.figures.pct, 400);
	assert_true(some_zeros.figures.low_pct > 0 && isnan(some_zeros.figures.high_pct));
}

static void the_rounds_wanted_follow_the_trend(void **state)
{
	(void)state;
	assert_int_equal(drift(lower, 20, 4, 2).wanted, 10);
	assert_int_equal(drift(lower, 20, 2, 1).wanted, 5);
	/* It is proven not to be worse, but that is not what it waits for. */
	assert_int_equal(drift(lower, 200, 10, 0.5).wanted, 7);
	assert_int_equal(cycle(lower, alone, 20, ROUNDS({ 1, 2 }, { 2, 1 })).wanted, CAP - 20);
	assert_int_equal(cycle(lower, alone, 300, ROUNDS({ 1, 2 }, { 2, 1 })).wanted, 300);
}

/* A time with a tail of slow runs, on a machine whose speed wanders. */
static struct number noisy(double level)
{
	return number_of_real(level * (1 + 0.05 * drand48() + (lrand48() % 4 ? 0 : drand48())));
}

struct tally {
	size_t verdicts[VERDICT_COUNT], too_high, too_low;
};

static struct tally simulate(double change_pct, size_t tests)
{
	struct test_context context = { .tests = tests };
	struct tally tally = { 0 };

	srand48(1);
	for (size_t i = 0; i < TRIES; i++) {
		struct sequential test = sequential_start(lower);

		for (double level = 1; test.verdict == VERDICT_INCONCLUSIVE && test.rounds < CAP;) {
			struct number base = noisy(level);

			sequential_add(&test, base, noisy(level * (1 + change_pct / 100)));
			sequential_weigh(&test, context);
			level *= 0.9 + drand48() / 5;
		}

		struct judgement figures = finish(&test, context).figures;

		tally.verdicts[figures.verdict]++;
		tally.too_high += figures.low_pct > change_pct;
		tally.too_low += figures.high_pct < change_pct;
	}
	assert_true(tally.too_high + tally.too_low <= TRIES / 20);
	return tally;
}

static void the_guarantees_hold_on_noise(void **state)
{
	(void)state;
	assert_true(simulate(0, 20).verdicts[VERDICT_SAME] >= TRIES - TRIES / 400);
	assert_true(simulate(2, 1).verdicts[VERDICT_REGRESSION] <= TRIES / 20);
	assert_true(simulate(10, 20).verdicts[VERDICT_REGRESSION] >= TRIES - TRIES / 20);
}

/* Each side takes ten times as long in its share of the runs, with noise on top. */
static size_t count_stalling(enum verdict verdict, size_t tests, double ratio, double base_share,
			     double cand_share)
{
	size_t count = 0;

	srand48(2);
	for (size_t i = 0; i < TRIES; i++) {
		struct sequential test = sequential_start(timed);

		while (test.verdict == VERDICT_INCONCLUSIVE && test.rounds < CAP) {
			struct number base = noisy(drand48() < base_share ? 10 : 1);

			sequential_add(&test, base, noisy(drand48() < cand_share ? 10 : ratio));
			sequential_weigh(&test, (struct test_context){ .tests = tests });
		}
		count += test.verdict == verdict;
	}
	return count;
}

static void rare_stalls_count(void **state)
{
	(void)state;
	assert_in_range(count_stalling(VERDICT_REGRESSION, 1, 0.85, 0, 0.2), 900, TRIES);
	assert_in_range(count_stalling(VERDICT_REGRESSION, 20, 0.85, 0, 0.2), 900, TRIES);
	assert_in_range(count_stalling(VERDICT_SAME, 20, 1, 0.02, 0.02), 997, TRIES);
	assert_in_range(count_stalling(VERDICT_INCONCLUSIVE, 20, 1, 0.02, 0.02), 0, 1);
	assert_in_range(count_stalling(VERDICT_REGRESSION, 20, 1, 0.02, 0.2), 600, TRIES);
	assert_in_range(count_stalling(VERDICT_REGRESSION, 1, 1, 0.2, 0.2), 0, TRIES / 20);
}

/* One run is long enough to put the mean of 200 beyond two margins. */
static void one_stall_delays_a_pass_and_does_not_prevent_it(void **state)
{
	struct sequential test = sequential_start(timed);

	(void)state;
	for (size_t i = 0; i < CAP; i++)
		sequential_add(&test, number_of_real(1), number_of_real(i == 1 ? 100 : 1));
	sequential_weigh(&test, alone);
	assert_end(finish(&test, alone), SAME, 67);
}

static void stalls_are_shown_by_the_means(void **state)
{
	struct terms rate = { .threshold_pct = 5, .higher_is_better = true, .is_timed = true };
	struct end time =
		cycle(timed, alone, CAP, ROUNDS({ 10, 8 }, { 10, 8 }, { 10, 8 }, { 10, 96 }));
	struct end slow =
		cycle(rate, alone, CAP, ROUNDS({ 10, 12 }, { 10, 12 }, { 10, 12 }, { 10, 1 }));

	(void)state;
	assert_end(time, REGRESSION, 32);
	assert_near(time.figures.pct, 200);
	assert_int_equal(time.figures.cand_stalls, 8);
	assert_end(slow, REGRESSION, 32);
	assert_near(slow.figures.cand.real, 3.2);
}

static void a_gain_in_time_waits_for_stalls(void **state)
{
	(void)state;
	assert_end(drift(timed, 1, CAP, 0.5), IMPROVEMENT, 14);
	assert_end(cycle(timed, alone, CAP, ROUNDS({ 2, 1 })), IMPROVEMENT, 14);
	assert_end(cycle(timed, alone, CAP, ROUNDS({ 1, 2 })), REGRESSION, 3);
	assert_end(drift(timed, 1, CAP, 1), SAME, 6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_clear_change_takes_the_rounds_that_the_manual_says),
		cmocka_unit_test(the_margin_divides_same_from_changed),
		cmocka_unit_test(a_floor_is_a_margin_for_small_values),
		cmocka_unit_test(a_verdict_needs_most_rounds_too),
		cmocka_unit_test(repeats_decide_in_three_rounds),
		cmocka_unit_test(a_flicker_is_a_repeat_and_a_jump),
		cmocka_unit_test(the_figures_are_of_the_rounds_weighed),
		cmocka_unit_test(the_interval_holds_the_change),
		cmocka_unit_test(a_ratio_needs_a_base_and_no_negative_value),
		cmocka_unit_test(the_rounds_wanted_follow_the_trend),
		cmocka_unit_test(the_guarantees_hold_on_noise),
		cmocka_unit_test(rare_stalls_count),
		cmocka_unit_test(one_stall_delays_a_pass_and_does_not_prevent_it),
		cmocka_unit_test(stalls_are_shown_by_the_means),
		cmocka_unit_test(a_gain_in_time_waits_for_stalls),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
