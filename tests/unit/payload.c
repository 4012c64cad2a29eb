/* Finding fields in a payload, by both the fast path and the search. */
#include "common/stream/payload.h"
#include "tests/unit/unit.h"

static const struct input source = { .name = "test" };

static struct payload payload_of(const char *text)
{
	return (struct payload){ view_of(text), 0, &source };
}

static void finds_fields_in_any_order(void **state)
{
	enum { FIELDS = 40 };
	uint64_t seed = 1, values[FIELDS];
	struct buf text = { 0 }, name = { 0 };

	(void)state;
	for (size_t i = 0; i < FIELDS; i++) {
		values[i] = next_random(&seed) >> i * 7 % 64;
		buf_printf(&text, "%c\"F%zu\":%ju", i == 0 ? '{' : ',', i, (uintmax_t)values[i]);
	}
	buf_add_char(&text, '}');

	struct payload payload = payload_of(buf_str(&text));

	for (size_t turn = 0, i = 0; turn < 2000; turn++) {
		i = (next_random(&seed) % 2 ? i + 1 : next_random(&seed)) % FIELDS;
		name.len = 0;
		buf_printf(&name, "F%zu", i);
		assert_int_equal(payload_uint(&payload, buf_view(&name)), values[i]);
	}
	buf_free(&text);
	buf_free(&name);
}

static void takes_neither_a_value_nor_a_longer_key_for_the_key(void **state)
{
	struct payload payload =
		payload_of("{\"A\":\"Count\",\"MyCount\":1,\"Count2\":2,\"Count\":3}");
	uint64_t value;

	(void)state;
	assert_int_equal(payload_uint(&payload, VIEW("Count")), 3);
	assert_false(payload_find_uint(&payload, VIEW("ount"), &value));
}

static void reads_pointers_and_the_largest_number(void **state)
{
	struct payload payload = payload_of("{\"P\":\"0x7f10\",\"N\": 18446744073709551615}");

	(void)state;
	assert_int_equal(payload_uint(&payload, VIEW("P")), 0x7f10);
	assert_int_equal(payload_uint(&payload, VIEW("N")), UINT64_MAX);
}

static void read_n(void *text)
{
	struct payload payload = payload_of(text);

	payload_uint(&payload, VIEW("N"));
}

static void refuses_what_is_not_a_whole_number(void **state)
{
	char *const cases[] = { "{\"N\":18446744073709551616}",
				"{\"N\":1.5}",
				"{\"N\":1e3}",
				"{\"N\":-1}",
				"{\"N\":}",
				"{\"N\":12",
				"{\"N\":\"12\"}",
				"{\"N\":",
				"" };

	(void)state;
	for (size_t i = 0; i < LENGTH_OF(cases); i++)
		assert_non_null(attempt(read_n, cases[i]));
}

static void reads_signed_and_real_numbers(void **state)
{
	struct payload payload = { .text = VIEW("{\"A\":-3,\"B\":\"NaN\",\"C\":2.5e3}") };
	struct number value;

	(void)state;
	assert_true(payload_find_number(&payload, VIEW("C"), &value) && value.real == 2500);
	assert_true(payload_find_number(&payload, VIEW("A"), &value) && value.integer == -3);
	assert_false(payload_find_number(&payload, VIEW("B"), &value));
	assert_false(payload_find_number(&payload, VIEW("D"), &value));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(finds_fields_in_any_order),
		cmocka_unit_test(takes_neither_a_value_nor_a_longer_key_for_the_key),
		cmocka_unit_test(reads_pointers_and_the_largest_number),
		cmocka_unit_test(reads_signed_and_real_numbers),
		cmocka_unit_test(refuses_what_is_not_a_whole_number),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
