#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "common/base/alloc.h"
#include "common/base/number.h"
#include "tests/unit/unit.h"

static char text[NUMBER_ROOM + 1];

static const char *ended(char *end)
{
	*end = '\0';
	return text;
}

static struct number parsed(const char *digits)
{
	struct number number;

	assert_true(parse_number(view_of(digits), &number));
	return number;
}

static void integers_agree_with_printf(void **state)
{
	uint64_t seed = 1, back;
	char expected[NUMBER_ROOM];

	(void)state;
	for (int i = 0; i < 20000; i++) {
		uint64_t value = next_random(&seed) >> i % 64;

		snprintf(expected, sizeof expected, "%" PRIu64, value);
		assert_string_equal(ended(format_uint(text, value)), expected);
		assert_true(parse_uint(view_of(text), &back) && back == value);
		snprintf(expected, sizeof expected, "%" PRIx64, value);
		assert_string_equal(ended(format_hex(text, value)), expected);
		assert_true(parse_hex(view_of(text), &back) && back == value);
	}
	assert_string_equal(ended(format_int(text, INT64_MIN)), "-9223372036854775808");
	assert_false(parse_uint(VIEW("18446744073709551616"), &back));
	assert_false(parse_hex(VIEW("0x10000000000000000"), &back));
}

static void decimals_agree_with_strtod_and_come_back_as_written(void **state)
{
	uint64_t seed = 2;
	char written[NUMBER_ROOM];

	(void)state;
	for (int i = 0; i < 20000; i++) {
		uint64_t digits = next_random(&seed) % (uint64_t)powers_of_ten[i % 15 + 1];
		int decimals = (int)(next_random(&seed) % 10);
		double value;

		snprintf(written, sizeof written, "%.*f", decimals,
			 (double)digits / powers_of_ten[decimals]);
		assert_true(parse_real(view_of(written), &value) && value == strtod(written, NULL));
		assert_string_equal(ended(format_fixed(text, value, decimals)), written);
		assert_true(strtod(ended(format_real(text, -value, REAL_DIGITS)), NULL) == -value);
	}
}

static void sums_are_exact_beyond_64_bits(void **state)
{
	struct number most = parsed("18446744073709551615");

	(void)state;
	assert_string_equal(ended(format_number(text, number_add(most, most))),
			    "36893488147419103230");
	assert_string_equal(ended(format_number(text, number_subtract(parsed("1"), most))),
			    "-18446744073709551614");
	assert_int_equal(number_compare(most, parsed("18446744073709551614")), 1);
}

static void words_are_not_numbers(void **state)
{
	static const char *const words[] = { "",     "-",   ".",   "nan",   "inf", "1e999",
					     "0x10", "1,5", "1 2", "1.2.3", "5%" };
	struct number number;

	(void)state;
	for (size_t i = 0; i < LENGTH_OF(words); i++)
		assert_false(parse_number(view_of(words[i]), &number));
	assert_true(parsed(" +12 ").is_integer);
	assert_true(parsed("-1.5E+3").real == -1500);
}

static void reals_are_rounded_for_people(void **state)
{
	(void)state;
	assert_string_equal(ended(format_real(text, 0.1 + 0.2, REAL_DIGITS)), "0.3");
	assert_string_equal(ended(format_real(text, 0.00123456, 3)), "0.00123");
	assert_string_equal(ended(format_real(text, 12345.6, 3)), "12346");
	assert_string_equal(ended(format_real(text, 9.996, 3)), "10");
	assert_string_equal(ended(format_real(text, 1.5e-12, 3)), "1.5e-12");
	assert_string_equal(ended(format_fixed(text, -0.0001, 2)), "0.00");
	assert_string_equal(ended(format_real(text, NAN, 3)), "");
}

static void durations_have_units(void **state)
{
	double seconds;

	(void)state;
	assert_true(parse_duration(VIEW("250ms"), &seconds) && seconds == 0.25);
	assert_true(parse_duration(VIEW("1.5m"), &seconds) && seconds == 90);
	assert_true(parse_duration(VIEW("7"), &seconds) && seconds == 7);
	assert_false(parse_duration(VIEW("-1s"), &seconds));
	assert_false(parse_duration(VIEW("5 weeks"), &seconds));
}

/* Every byte at every place, against the C library. */
static void only_digits_are_taken_for_digits(void **state)
{
	(void)state;
	for (size_t len = 1; len <= 16; len++) {
		for (size_t i = 0; i < len * 256; i++) {
			char bytes[] = "9876543210123456";
			uint64_t value;

			bytes[len] = '\0';
			bytes[i / 256] = (char)i;

			bool is_hex = strspn(bytes, "0123456789abcdefABCDEF") == len;

			assert_int_equal(parse_hex((struct view){ bytes, len }, &value), is_hex);
			assert_true(!is_hex || value == strtoull(bytes, NULL, 16));
			value = 0;
			assert_ptr_equal(take_digits(bytes, bytes + sizeof bytes, &value),
					 bytes + strspn(bytes, "0123456789"));
			assert_true(!isdigit((unsigned char)bytes[0]) ||
				    value == strtoull(bytes, NULL, 10));
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_digits_are_taken_for_digits),
		cmocka_unit_test(integers_agree_with_printf),
		cmocka_unit_test(decimals_agree_with_strtod_and_come_back_as_written),
		cmocka_unit_test(sums_are_exact_beyond_64_bits),
		cmocka_unit_test(words_are_not_numbers),
		cmocka_unit_test(reals_are_rounded_for_people),
		cmocka_unit_test(durations_have_units),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
