/* The linear fit of levels against a search of every fit, and what holds for any course. */
#include "common/stats/changes.h"
#include "common/stats/segments.h"
#include "tests/unit/unit.h"

enum { LONGEST = 60 };

static const struct prices prices = { 12, 12 / 2.2 };
static double spreads[500];

static double uniform(uint64_t *seed)
{
	return (double)(next_random(seed) >> 11) / 0x1p53;
}

/* Noise on levels, with spikes. */
static size_t draw(double *values, uint64_t *seed)
{
	size_t count = SHORTEST_SERIES + next_random(seed) % (LONGEST - SHORTEST_SERIES);
	double level = 0;

	for (size_t i = 0; i < count; i++) {
		if (uniform(seed) < 0.08)
			level = 12 * uniform(seed) - 6;
		values[i] =
			uniform(seed) < 0.1 ? 18 * uniform(seed) - 9 : level + 3 * uniform(seed);
	}
	return count;
}

static double cost_of_level(const double *values, size_t start, size_t end)
{
	double least = INFINITY;

	for (int third = -30; third <= 30; third++) {
		double cost = 0;

		for (size_t i = start; i < end; i++)
			cost += error_cost(prices, values[i] - third / 3.0, spreads[i]);
		least = MIN(least, cost);
	}
	return least + prices.step;
}

static void the_fit_is_the_cheapest(void **state)
{
	uint64_t seed = 1;
	place_list ends = { 0 };

	(void)state;
	for (size_t round = 0; round < 150; round++) {
		double values[LONGEST], least[LONGEST + 1] = { 0 }, cost = 0;
		size_t count = draw(values, &seed);

		for (size_t end = 1; end <= count; end++) {
			least[end] = INFINITY;
			for (size_t start = 0; start < end; start++)
				least[end] = fmin(least[end],
						  least[start] + cost_of_level(values, start, end));
		}
		fit_levels(values, spreads, count, prices, &ends);
		for (size_t i = 0; i < ends.len; i++)
			cost += cost_of_level(values, i > 0 ? ends.at[i - 1] : 0, ends.at[i]);
		assert_true(fabs(cost - least[count]) < 0.1);
	}
	free(ends.at);
}

static void a_ramp_is_found_exactly(void **state)
{
	uint64_t seed = 2;

	(void)state;
	for (size_t round = 0; round < 200; round++) {
		double values[LENGTH_OF(spreads)];
		size_t from = next_random(&seed) % 300, to = from + 1 + next_random(&seed) % 199;

		for (size_t i = 0; i < LENGTH_OF(values); i++)
			values[i] = 7 - 5.0 * (double)(MAX(from, MIN(i, to)) - from) /
						(double)(to - from);

		struct ramp ramp = fit_ramp(values, spreads, values, LENGTH_OF(values), prices);

		assert_int_equal(ramp.from, from);
		assert_int_equal(ramp.to, to);
		assert_true(fabs(ramp.before - 7) + fabs(ramp.after - 2) + ramp.cost < 1e-6);
	}
}

static void check_course(const struct course *course, size_t count, struct terms terms)
{
	size_t end = 0;

	assert_int_equal(course->levels.at[0].start, 0);
	for (size_t i = 0; i < course->levels.len; i++) {
		const struct level *level = &course->levels.at[i];

		assert_true(end <= level->start && level->start < level->end &&
			    isfinite(level->value));
		end = level->end;
	}
	assert_int_equal(end, count);
	for (size_t i = 0; i < course->changes.len; i++) {
		const struct change *change = &course->changes.at[i];

		assert_true(change->last_before < change->at && change->at <= change->first_after);
		assert_true(change->first_after < count);
		assert_true(fabs(change->after - change->before) >
			    margin_at(terms, change->before));
	}
}

static void any_values_give_a_sound_course(void **state)
{
	static const double scales[] = { 1, -1, 1e-300, 1e290, 1e-320 };
	struct course course = { 0 };
	uint64_t seed = 3;

	(void)state;
	for (size_t round = 0; round < 6000; round++) {
		struct terms terms = { .threshold_pct = (double)(round % 7),
				       .floor = round % 11 ? 0 : 2,
				       .higher_is_better = round % 2 };
		double values[LONGEST];
		struct point points[LONGEST];
		size_t count = draw(values, &seed);

		for (size_t i = 0; i < count; i++) {
			values[i] = round % 3 ? round % 4 ? exp(values[i]) : values[i]
					      : floor(values[i] / 4);
			values[i] *=
				scales[(round + (round % 13 == 0 && i > 9)) % LENGTH_OF(scales)];
			points[i] = (struct point){ &values[i], 1, values[i] };
		}
		course_find(&course, points, count, terms);
		check_course(&course, count, terms);
	}
	course_free(&course);
}

/* How many of 200 series report a change, if their noise grows from 1% to 8% at point 150. */
static size_t count_changed(double step, uint64_t seed)
{
	struct course course = { 0 };
	size_t changed = 0;

	for (size_t round = 0; round < 200; round++) {
		size_t at = 100 + next_random(&seed) % 80;
		double values[200];
		struct point points[LENGTH_OF(values)];

		for (size_t i = 0; i < LENGTH_OF(values); i++) {
			double bell = -6;

			for (size_t k = 0; k < 12; k++)
				bell += uniform(&seed);
			values[i] = (1 + bell * (i < 150 ? 0.01 : 0.08)) * (i < at ? 1 : 1 + step);
			points[i] = (struct point){ &values[i], 1, values[i] };
		}
		course_find(&course, points, LENGTH_OF(points),
			    (struct terms){ .threshold_pct = 5 });
		changed += course.changes.len > 0;
	}
	course_free(&course);
	return changed;
}

static void growing_noise_is_no_step_and_hides_none(void **state)
{
	(void)state;
	assert_in_range(count_changed(0, 4), 0, 9);
	assert_in_range(count_changed(0.1, 5), 190, 200);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_fit_is_the_cheapest),
		cmocka_unit_test(a_ramp_is_found_exactly),
		cmocka_unit_test(growing_noise_is_no_step_and_hides_none),
		cmocka_unit_test(any_values_give_a_sound_course),
	};

	for (size_t i = 0; i < LENGTH_OF(spreads); i++)
		spreads[i] = i < 30 ? 1 : 2.5;
	return cmocka_run_group_tests(tests, NULL, NULL);
}
