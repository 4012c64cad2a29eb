#include "common/stats/student.h"

#include <math.h>

#include "tests/unit/unit.h"

static void matches_the_tables(void **state)
{
	static const struct {
		size_t freedom;
		double p, t;
	} table[] = { { 1, 0.05, 12.706 }, { 2, 0.05, 4.303 },  { 3, 0.01, 5.841 },
		      { 8, 0.05, 2.306 },  { 9, 0.001, 4.781 }, { 120, 0.05, 1.980 } };

	(void)state;
	for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
		assert_true(fabs(student_quantile(table[i].p, table[i].freedom) - table[i].t) <
			    1e-3);
		assert_true(fabs(student_p(-table[i].t, table[i].freedom) / table[i].p - 1) < 1e-2);
	}
	assert_true(student_p(INFINITY, 8) < 1e-12);
	assert_true(student_p(0, 7) == 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(matches_the_tables) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
