/* The CSV scanner's shortcut against libcsv, and numbers and names in other programs' spelling. */
#include "common/base/local_number.h"
#include "common/io/csv_scanner.h"
#include "common/stream/column_name.h"
#include "tests/unit/unit.h"

struct scan {
	struct csv_scanner scanner;
	struct buf transcript;
};

static void check_joined(const struct csv_scanner *scanner)
{
	struct view rest = scanner->joined;

	for (size_t i = 0; i < scanner->cells.len; i++) {
		struct view cell = scanner->cells.at[i];

		assert_true(view_equal(view_first(rest, cell.len), cell));
		for (const char *escaped = "\t\r\n\\"; *escaped; escaped++)
			assert_null(memchr(cell.at, *escaped, cell.len));
		rest = view_after(rest, cell.len + 1);
	}
	assert_int_equal(rest.len, 0);
}

static void transcribe(void *context)
{
	struct scan *scan = context;
	struct csv_scanner *scanner = &scan->scanner;

	while (csv_scanner_next(scanner)) {
		buf_printf(&scan->transcript,
			   "\nline %ju, gap %d:", (uintmax_t)scanner->input->line,
			   scanner->after_gap);
		for (size_t i = 0; i < scanner->cells.len; i++)
			buf_printf(&scan->transcript, "[%.*s]", VIEW_ARGS(scanner->cells.at[i]));
		if (scanner->joined.len > 0)
			check_joined(scanner);
	}
}

/* Every record with its line, and the failure if there is one. The caller frees it. */
static char *transcript_of(struct view text, char separator, bool libcsv_only)
{
	struct input *in = input_from_memory(text, "text");
	struct scan scan = { 0 };

	csv_scanner_start(&scan.scanner, in, separator, false);
	scan.scanner.libcsv_only = libcsv_only;
	buf_add_str(&scan.transcript, attempt(transcribe, &scan));
	csv_scanner_free(&scan.scanner);
	input_close(in);
	return buf_str(&scan.transcript);
}

static void assert_both_ways_agree(struct view text, char separator)
{
	char *quick = transcript_of(text, separator, false);
	char *by_libcsv = transcript_of(text, separator, true);

	assert_string_equal(quick, by_libcsv);
	free(quick);
	free(by_libcsv);
}

/* Those with quotes come first, so that a text can leave them out. */
static const char *const PIECES[] = {
	"\"",
	"\"\"",
	"\"a,;\r\n\"",
	",",
	",",
	";",
	"\t",
	"\n",
	"\n",
	"\r\n",
	"\r",
	" ",
	"\\",
	"x",
	"12.5",
	"\xCE\xBCs",
	"a cell that is longer than one block of the scan",
};

static struct buf random_text(uint64_t *seed, size_t piece_count, size_t first_piece)
{
	struct buf text = { 0 };

	for (size_t i = 0; i < piece_count; i++)
		buf_add_str(&text, PIECES[first_piece +
					  next_random(seed) % (LENGTH_OF(PIECES) - first_piece)]);
	return text;
}

static void shortcut_agrees_with_libcsv(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (size_t i = 0; i < 2000; i++) {
		struct buf text = random_text(&seed, i % 60, i % 2 ? 0 : 3);

		assert_both_ways_agree(buf_view(&text), ",;\t"[i % 3]);
		buf_free(&text);
	}
}

/* Short texts of few kinds of piece, where quotes often stand around whole cells. */
static void shortcut_agrees_with_libcsv_on_quotes(void **state)
{
	static const char *const pieces[] = { "\"", "\"a,b\"", "\"\"", ",", ",", "x", "\t", "\n" };
	uint64_t seed = 3;

	(void)state;
	for (size_t i = 0; i < 5000; i++) {
		struct buf text = { 0 };

		for (size_t piece = 0; piece < i % 12; piece++)
			buf_add_str(&text, pieces[next_random(&seed) % LENGTH_OF(pieces)]);
		buf_add_char(&text, '\n');
		assert_both_ways_agree(buf_view(&text), i % 5 ? ',' : '\t');
		buf_free(&text);
	}
}

static void shortcut_agrees_with_libcsv_across_reads(void **state)
{
	uint64_t seed = 2;
	struct buf text = random_text(&seed, 400000, 3);

	(void)state;
	assert_both_ways_agree(buf_view(&text), ',');
	buf_free(&text);
}

static void records_know_their_first_line(void **state)
{
	char *transcript = transcript_of(VIEW("a,b\r\n\r\n\"1\n2\",3\r4,5"), ',', false);

	(void)state;
	assert_string_equal(transcript, "\nline 1, gap 0:[a][b]\nline 3, gap 1:[1\n2][3]"
					"\nline 5, gap 0:[4][5]");
	free(transcript);
}

static void local_numbers_lose_their_grouping(void **state)
{
	static const struct {
		const char *text;
		char mark;
		const char *plain;
	} cases[] = {
		{ "1,234.5", '.', "1234.5" },
		{ "-1.234,5", ',', "-1234.5" },
		{ "1\u202F234,5", ',', "1234.5" },
		{ "12,34,567", '.', "1234567" },
		{ "1,5E+03", ',', "1.5E+03" },
		{ "0,012", '.', "" },
		{ "1,23", '.', "" },
		{ "31.01.2024", ',', "" },
		{ "1234.567", ',', "" },
		{ "1,5 ms", ',', "" },
	};

	(void)state;
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		char plain[NUMBER_ROOM + 1];
		char *end = delocalize_number(plain, view_of(cases[i].text), cases[i].mark);

		*(end ? end : plain) = '\0';
		assert_string_equal(plain, cases[i].plain);
	}
}

static void column_names_are_lower_case_words(void **state)
{
	static const char *const cases[][2] = {
		{ "GCInfoBytes", "gc_info_bytes" },       { "WidenedIVs", "widened_ivs" },
		{ "L1-dcache-loads", "l1_dcache_loads" }, { "cpu_core/cycles/", "cpu_core_cycles" },
		{ "Base Result", "base_result" },
	};

	(void)state;
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct buf name = { 0 };

		column_name_add(&name, view_of(cases[i][0]));
		assert_string_equal(buf_str(&name), cases[i][1]);
		buf_free(&name);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(shortcut_agrees_with_libcsv),
		cmocka_unit_test(shortcut_agrees_with_libcsv_on_quotes),
		cmocka_unit_test(shortcut_agrees_with_libcsv_across_reads),
		cmocka_unit_test(records_know_their_first_line),
		cmocka_unit_test(local_numbers_lose_their_grouping),
		cmocka_unit_test(column_names_are_lower_case_words),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
