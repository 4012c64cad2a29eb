/* What the launcher finds in a job's output, and keeps of it, however the output is cut up. */
#include "cmd/launch-with-timeout/search.h"
#include "common/proc/excerpt.h"
#include "tests/unit/unit.h"

enum { KIB = 1024, OUTPUT_SIZE = 520 * KIB };

static char output[OUTPUT_SIZE];
static uint64_t seed = 1;

static bool is_found(const char *source)
{
	struct pattern *patterns[CHECK_COUNT] = { pattern_compile(view_of(source),
								  PCRE2_MULTILINE) };
	struct findings findings = { .patterns = patterns };
	struct search search = { .findings = &findings };
	struct view rest = { output, sizeof output };

	while (rest.len > 0) {
		struct view part = view_first(rest, next_random(&seed) % (200 * KIB));

		search_add(&search, part);
		rest = view_after(rest, part.len);
	}
	search_finish(&search);
	buf_free(&search.window);
	findings_free(&findings);
	pattern_free(patterns[0]);
	return findings.found[0];
}

static void place(struct view text, size_t offset)
{
	memset(output, '.', sizeof output);
	memcpy(output + offset, text.at, text.len);
}

static void the_edges_of_windows_neither_hide_nor_invent_a_match(void **state)
{
	const size_t edges_kib[] = { 188, 192, 256, 376, 380, 444 };

	(void)state;
	for (size_t i = 0; i < LENGTH_OF(edges_kib); i++) {
		for (size_t back = 0; back <= 5; back++) {
			place(VIEW("néed"), edges_kib[i] * KIB - back);
			assert_true(is_found("(?<=\\.)néed\\."));
			assert_false(is_found("^n|d$|(?<!\\.)n|d(?!\\.)"));
		}
	}
}

static void a_byte_that_is_not_utf8_is_a_character_like_any_other(void **state)
{
	(void)state;
	for (size_t back = 0; back <= 8; back++) {
		place(VIEW("<\xe9 \xf0\x9f\x98\x80\xff>"), 256 * KIB - back);
		assert_true(is_found("<. \\x{1F600}\\S>"));
		place(VIEW("<\xe2\x82"), OUTPUT_SIZE - 3 - back);
		assert_true(is_found("<.."));
	}
}

static void a_match_may_span_lines_up_to_the_stated_length(void **state)
{
	(void)state;
	for (size_t start = 0; start < 400 * KIB; start += 31 * KIB) {
		place(VIEW("<\n"), start);
		output[start + SEARCH_LONGEST_MATCH - 1] = '>';
		assert_true(is_found("<[^>]*>"));
	}
}

static void assert_excerpt(const char *text, size_t step, const char *expected)
{
	struct excerpt excerpt = { .keep = 8 };
	struct buf written = { 0 };

	for (struct view rest = view_of(text); rest.len > 0; rest = view_after(rest, step))
		excerpt_add(&excerpt, view_first(rest, step));
	excerpt_write(&written, &excerpt);
	assert_string_equal(buf_str(&written), expected);
	buf_free(&written);
	excerpt_free(&excerpt);
}

static void an_excerpt_keeps_both_ends_in_whole_characters(void **state)
{
	(void)state;
	for (size_t step = 1; step < 50; step++) {
		assert_excerpt("0123456789abcdef", step, "0123456789abcdef");
		assert_excerpt("0123456789abcdefghijklmnopqrstuvwxyz", step,
			       "0123456\n[... 21 bytes left out ...]\nstuvwxyz");
		assert_excerpt("€€€€€€€€€€", step, "€€\n[... 18 bytes left out ...]\n€€");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_edges_of_windows_neither_hide_nor_invent_a_match),
		cmocka_unit_test(a_byte_that_is_not_utf8_is_a_character_like_any_other),
		cmocka_unit_test(a_match_may_span_lines_up_to_the_stated_length),
		cmocka_unit_test(an_excerpt_keeps_both_ends_in_whole_characters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
