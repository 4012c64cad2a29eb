/* The rule for independent samples, on either side of each of its lines. */
#include "common/stats/rule.h"
#include "common/base/alloc.h"
#include "tests/unit/unit.h"

#define SAMPLES(...) list_of((double[]){ __VA_ARGS__ }, LENGTH_OF(((double[]){ __VA_ARGS__ })))
#define assert_near(a, b) assert_true(fabs((a) - (b)) < 1e-9)

static const struct terms lower = { .threshold_pct = 5 };
static const struct terms higher = { .threshold_pct = 5, .higher_is_better = true };
static const struct evidence exact = { 0 };
static const struct evidence noisy = { .proof.level = 0.05, .varies = true };

static struct numbers list_of(const double *values, size_t count)
{
	struct numbers list = { 0 };

	for (size_t i = 0; i < count; i++)
		numbers_add(&list, number_of_real(values[i]));
	return list;
}

static struct judgement judged(struct terms terms, struct evidence evidence, struct numbers base,
			       struct numbers cand)
{
	struct judgement judgement = judge(terms, evidence, &base, &cand);

	numbers_free(&base);
	numbers_free(&cand);
	return judgement;
}

#define assert_verdict(expected, ...) \
	assert_int_equal(judged(__VA_ARGS__).verdict, VERDICT_##expected)

static void a_side_without_samples_is_new_or_missing(void **state)
{
	(void)state;
	assert_verdict(NEW, lower, exact, (struct numbers){ 0 }, SAMPLES(1));
	assert_verdict(MISSING, lower, exact, SAMPLES(1), (struct numbers){ 0 });
	assert_true(isnan(judged(lower, exact, SAMPLES(1), (struct numbers){ 0 }).cand.real));
}

static void an_exact_change_counts_beyond_the_margin(void **state)
{
	(void)state;
	assert_verdict(SAME, lower, exact, SAMPLES(1), SAMPLES(1.05));
	assert_verdict(REGRESSION, lower, exact, SAMPLES(1), SAMPLES(1.0500001));
	assert_verdict(IMPROVEMENT, lower, exact, SAMPLES(1), SAMPLES(0.94));
	assert_verdict(IMPROVEMENT, higher, exact, SAMPLES(1), SAMPLES(1.06));
	assert_verdict(SAME, lower, exact, SAMPLES(-1), SAMPLES(-1.05));
	assert_verdict(SAME, lower, exact, SAMPLES(1000.1), SAMPLES(1050.105));
	assert_verdict(REGRESSION, lower, exact, SAMPLES(1e-20), SAMPLES(2e-20));
	assert_verdict(SAME, lower, exact, SAMPLES(1e20), SAMPLES(1.04e20));
	assert_verdict(REGRESSION, lower, exact, SAMPLES(1e20), SAMPLES(1.06e20));
	assert_verdict(SAME, (struct terms){ 0 }, exact, SAMPLES(7), SAMPLES(7));
	assert_verdict(SAME, (struct terms){ 0 }, exact, SAMPLES(0), SAMPLES(0));
	for (int sign = -1; sign <= 1; sign += 2) {
		struct numbers base = { 0 }, cand = { 0 };

		/* 5% and a twentieth of one more, which a double cannot tell from 5%. */
		numbers_add(&base, number_of_integer(sign * (((int128)20 << 55) - 1)));
		numbers_add(&cand, number_of_integer(sign * (((int128)21 << 55) - 1)));
		assert_int_not_equal(judged(lower, exact, base, cand).verdict, VERDICT_SAME);
	}
	assert_verdict(REGRESSION, (struct terms){ 0 }, exact, SAMPLES(4e15), SAMPLES(4e15 + 1));
}

static void the_margin_is_the_threshold_or_the_floor(void **state)
{
	struct terms terms = { .threshold_pct = 5, .floor = 8 };
	struct judgement small = judged(terms, exact, SAMPLES(100), SAMPLES(107));
	struct judgement large = judged(terms, exact, SAMPLES(-200), SAMPLES(-189));

	(void)state;
	assert_int_equal(small.verdict, VERDICT_SAME);
	assert_near(small.margin, 8);
	assert_near(small.margin_pct, 8);
	assert_int_equal(large.verdict, VERDICT_REGRESSION);
	assert_near(large.margin_pct, 5);
	assert_near(large.pct, 5.5);
	assert_true(isnan(judged(lower, exact, SAMPLES(0), SAMPLES(1)).margin_pct));
}

static void a_drop_to_zero_is_suspect_unless_excused(void **state)
{
	(void)state;
	assert_verdict(SUSPECT, lower, exact, SAMPLES(3), SAMPLES(0));
	assert_verdict(IMPROVEMENT, lower, (struct evidence){ .zero_ok = true }, SAMPLES(3),
		       SAMPLES(0));
	assert_verdict(SAME, (struct terms){ .floor = 3 }, exact, SAMPLES(3), SAMPLES(0));
}

static void a_proof_needs_p_at_its_level_and_pairs_beyond_the_margin(void **state)
{
	struct evidence evidence = noisy;
	struct judgement proven =
		judged(lower, noisy, SAMPLES(99, 100, 100, 101), SAMPLES(110, 111, 112, 113));

	(void)state;
	assert_int_equal(proven.verdict, VERDICT_REGRESSION);
	assert_near(proven.p, 2.0 / 70);
	assert_near(proven.low_pct, 9);
	assert_near(proven.high_pct, 14);
	assert_verdict(IMPROVEMENT, higher, noisy, SAMPLES(99, 100, 100, 101),
		       SAMPLES(110, 111, 112, 113));
	assert_verdict(IMPROVEMENT, lower, noisy, SAMPLES(110, 111, 112, 113),
		       SAMPLES(99, 100, 100, 101));
	assert_verdict(INCONCLUSIVE, lower, noisy, SAMPLES(99, 100, 100, 101),
		       SAMPLES(106, 111, 112, 113));
	evidence.proof.level = proven.p;
	assert_verdict(REGRESSION, lower, evidence, SAMPLES(99, 100, 100, 101),
		       SAMPLES(110, 111, 112, 113));
	assert_near(proof_among(0).level, 0.05);
	assert_near(proof_among(20).level, 0.0025);
	assert_int_equal(proof_among(20).samples, 6);
}

static void the_allowance_widens_the_margin_and_the_interval(void **state)
{
	struct evidence evidence = noisy;

	(void)state;
	evidence.allowance_pct = 10;

	struct judgement judgement =
		judged(lower, evidence, SAMPLES(99, 100, 100, 101), SAMPLES(116, 117, 118, 119));

	assert_verdict(INCONCLUSIVE, lower, (struct evidence){ .allowance_pct = 10 }, SAMPLES(100),
		       SAMPLES(115));
	assert_verdict(REGRESSION, lower, (struct evidence){ .allowance_pct = 10 }, SAMPLES(100),
		       SAMPLES(115.1));
	assert_int_equal(judgement.verdict, VERDICT_INCONCLUSIVE);
	assert_near(judgement.low_pct, 5);
	assert_near(judgement.high_pct, 30);
	assert_verdict(REGRESSION, lower, evidence, SAMPLES(99, 100, 100, 101),
		       SAMPLES(116.1, 117, 118, 119));
}

/* Three pairs in four have fallen, and yet the median has risen. */
static void a_proof_needs_the_pairs_and_the_medians_to_agree(void **state)
{
	struct numbers base = { 0 }, cand = { 0 };

	(void)state;
	for (int i = 0; i < 101; i++) {
		numbers_add(&base, number_of_real(i <= 50 ? 100 : 200));
		numbers_add(&cand, number_of_real(i < 50 ? 50 : 110));
	}

	struct judgement judgement = judged(lower, noisy, base, cand);

	assert_true(judgement.p < 1e-6 && judgement.pct > 5);
	assert_int_equal(judgement.verdict, VERDICT_INCONCLUSIVE);
}

static void suspicion_needs_the_median_and_the_best_far_worse(void **state)
{
	(void)state;
	assert_verdict(SUSPECT, lower, noisy, SAMPLES(90, 100, 110), SAMPLES(116, 126, 127));
	assert_verdict(INCONCLUSIVE, lower, noisy, SAMPLES(90, 100, 110), SAMPLES(115, 126, 200));
	assert_verdict(INCONCLUSIVE, lower, noisy, SAMPLES(90, 100, 110), SAMPLES(116, 125, 200));
	assert_verdict(SUSPECT, higher, noisy, SAMPLES(60, 100, 110), SAMPLES(70, 74, 84));
	assert_verdict(INCONCLUSIVE, higher, noisy, SAMPLES(90, 100, 110), SAMPLES(10, 74, 85));
	assert_verdict(INCONCLUSIVE, lower, noisy, SAMPLES(-101, -100), SAMPLES(-91, -90));
	/* The median is far better, whatever became of the best. */
	assert_verdict(INCONCLUSIVE, lower, noisy, SAMPLES(10, 100, 110), SAMPLES(50, 60, 70));
}

static void large_integers_are_tested_exactly(void **state)
{
	(void)state;
	/* From 2 to the 53rd, only one side is too large for a double. */
	for (int bits = 53; bits <= 62; bits += 9) {
		struct numbers base = { 0 }, cand = { 0 };

		for (int i = 0; i < 5; i++) {
			numbers_add(&base, number_of_integer(((int128)1 << bits) - 1 - i));
			numbers_add(&cand, number_of_integer(((int128)1 << bits) + 1));
		}

		struct judgement judgement = judged((struct terms){ 0 }, noisy, base, cand);

		assert_int_equal(judgement.verdict, VERDICT_REGRESSION);
		assert_near(ldexp(judgement.low_pct / 100, bits), 2);
	}
}

static void verdicts_are_read_as_written(void **state)
{
	enum verdict read;

	(void)state;
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
		assert_true(verdict_parse(view_of(verdict_name(verdict)), &read));
		assert_int_equal(read, verdict);
	}
	assert_true(verdict_parse(VIEW(" Same "), &read));
	assert_false(verdict_parse(VIEW("slower"), &read));
}

static void sides_that_are_clearly_apart_need_no_proof(void **state)
{
	(void)state;
	assert_verdict(SUSPECT, lower, noisy, SAMPLES(99, 100, 101), SAMPLES(112, 113, 114));
	assert_verdict(SUSPECT, higher, noisy, SAMPLES(99, 100, 101), SAMPLES(86, 87, 88));
	assert_verdict(INCONCLUSIVE, lower, noisy, SAMPLES(99, 100, 101), SAMPLES(110, 111, 112));
	assert_verdict(INCONCLUSIVE, lower, noisy, SAMPLES(95, 100, 101), SAMPLES(112, 113, 114));
}

/* Of 20 samples near `usual`, that many are ten times as large. */
static struct numbers stalling(double usual, size_t stalls)
{
	struct numbers list = { 0 };

	for (size_t i = 0; i < 20; i++)
		numbers_add(&list, number_of_real((i < stalls ? 1000 : usual) + (double)i / 10));
	return list;
}

static void stalls_overrule_the_medians(void **state)
{
	(void)state;
	assert_verdict(REGRESSION, lower, noisy, stalling(100, 0), stalling(85, 6));
	assert_verdict(SUSPECT, lower, noisy, stalling(100, 0), stalling(85, 3));
	assert_verdict(INCONCLUSIVE, lower, noisy, stalling(100, 0), stalling(100, 2));
	assert_verdict(INCONCLUSIVE, lower, noisy, stalling(100, 0), stalling(85, 1));
	assert_verdict(SAME, lower, noisy, stalling(100, 0), stalling(100, 1));
	assert_verdict(SAME, lower, noisy, stalling(100, 2), stalling(100, 4));
	assert_near(judged(lower, noisy, stalling(100, 0), stalling(100, 6)).delta.real, 270);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_side_without_samples_is_new_or_missing),
		cmocka_unit_test(sides_that_are_clearly_apart_need_no_proof),
		cmocka_unit_test(stalls_overrule_the_medians),
		cmocka_unit_test(an_exact_change_counts_beyond_the_margin),
		cmocka_unit_test(the_margin_is_the_threshold_or_the_floor),
		cmocka_unit_test(a_drop_to_zero_is_suspect_unless_excused),
		cmocka_unit_test(a_proof_needs_p_at_its_level_and_pairs_beyond_the_margin),
		cmocka_unit_test(the_allowance_widens_the_margin_and_the_interval),
		cmocka_unit_test(a_proof_needs_the_pairs_and_the_medians_to_agree),
		cmocka_unit_test(suspicion_needs_the_median_and_the_best_far_worse),
		cmocka_unit_test(large_integers_are_tested_exactly),
		cmocka_unit_test(verdicts_are_read_as_written),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
