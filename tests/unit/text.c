#include "common/base/text.h"
#include "common/proc/process.h"
#include "common/stream/schema.h"
#include "tests/unit/unit.h"

static void assert_added(void (*add)(struct buf *, struct view), struct view text,
			 const char *expected)
{
	struct buf result = { 0 };

	add(&result, text);
	assert_string_equal(buf_str(&result), expected);
	buf_free(&result);
}

static void every_character_survives_utf8(void **state)
{
	(void)state;
	for (uint32_t character = 0; character <= 0x10FFFF; character++) {
		char bytes[4];
		struct view text = view_between(bytes, utf8_put(bytes, character));
		bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;

		assert_int_equal(utf8_take(&text),
				 is_surrogate ? REPLACEMENT_CHARACTER : character);
	}
	assert_int_equal(utf8_first(VIEW("a€"), 3).len, 1);
}

static void printable_text_suits_xml(void **state)
{
	(void)state;
	assert_added(text_add_printable, VIEW("\033[1;31mred\033(B\033[m 🙂\t\n"),
		     "red 🙂\t\n");
	assert_added(text_add_printable, VIEW("a\0b\033"), "a␀b␛");
	assert_added(text_add_printable, VIEW("\xC0\x80\xEF\xBF\xBE\xE2\x82"), "�����");
}

static void links_go_from_printable_text(void **state)
{
	(void)state;
	assert_added(text_add_printable, VIEW("\033]8;;x\033\\link\033]8;;\a \033z"), "link ␛z");
}

static void quoted_values_stay_on_one_line(void **state)
{
	(void)state;
	assert_string_equal(quoted(VIEW("a\n\033\xFFé")), "\"a\\n\\x1b\\xffé\"");
}

static void shell_words_stay_words(void **state)
{
	(void)state;
	assert_added(shell_quote, VIEW("out/a-1.tsv"), "out/a-1.tsv");
	assert_added(shell_quote, VIEW(""), "''");
	assert_added(shell_quote, VIEW("it's $(x)"), "'it'\\''s $(x)'");
}

static void numbers_take_the_unit_of_their_column(void **state)
{
	static const struct {
		const char *column, *value, *expected;
	} cases[] = {
		{ "time_ns", "12345678", "12.3 ms" },
		{ "wall_s", "0.9996", "1 s" },
		{ "wall_s", "0", "0 s" },
		{ "pause_ms", "-0.0015", "-1.5 µs" },
		{ "heap_bytes", "1010", "0.986 KiB" },
		{ "ops_per_s", "2500000", "2.5M/s" },
		{ "pause_pct", "4.567", "4.57%" },
		{ "count", "-1234567", "-1,234,567" },
	};

	(void)state;
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct buf text = { 0 };
		struct number value;

		assert_true(parse_number(view_of(cases[i].value), &value));
		add_readable(&text, value, unit_of(view_of(cases[i].column)));
		assert_string_equal(buf_str(&text), cases[i].expected);
		buf_free(&text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_character_survives_utf8),
		cmocka_unit_test(printable_text_suits_xml),
		cmocka_unit_test(links_go_from_printable_text),
		cmocka_unit_test(quoted_values_stay_on_one_line),
		cmocka_unit_test(shell_words_stay_words),
		cmocka_unit_test(numbers_take_the_unit_of_their_column),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
