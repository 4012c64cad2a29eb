/* CSV records with their lines, and numbers and names in other programs' spelling. */
#include "common/base/local_number.h"
#include "common/io/csv_records.h"
#include "common/stream/column_name.h"
#include "tests/unit/unit.h"

/* Every record with its line, and the fault if there is one. The caller frees it. */
static char *transcript_of(struct view text)
{
	struct input *in = input_from_memory(text, "text");
	struct csv_records records;
	struct buf transcript = { 0 };

	csv_records_start(&records, in, ',', false);
	while (csv_records_next(&records)) {
		buf_printf(&transcript, "%ju%s:", (uintmax_t)in->line,
			   records.after_gap ? " gap" : "");
		for (size_t i = 0; i < records.cells.len; i++)
			buf_printf(&transcript, "[%.*s]", VIEW_ARGS(records.cells.at[i]));
	}
	if (records.fault)
		buf_printf(&transcript, "fault %d in %ju", records.fault, (uintmax_t)in->line);
	csv_records_free(&records);
	input_close(in);
	return buf_str(&transcript);
}

static void records_know_their_first_line(void **state)
{
	static const char *const cases[][2] = {
		{ "a,b\r\n\r\n\"1\r\n2\",3\r4,5", "1:[a][b]3 gap:[1\r\n2][3]5:[4][5]" },
		{ "a\n , \n\"\"\n", "1:[a]3 gap:[]" },
		{ "a\n\"b\"c\nd\n", "1:[a]fault 1 in 2" },
		{ "a\n\"b\n\n", "1:[a]fault 2 in 2" },
		{ "\"a\n\\! b\"\n\\! c\n", "1:[a\n\\! b]fault 4 in 3" },
	};

	(void)state;
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		char *transcript = transcript_of(view_of(cases[i][0]));

		assert_string_equal(transcript, cases[i][1]);
		free(transcript);
	}
}

/* Adds a quoted cell of random pieces, and what it stands for. Returns how many lines it ends. */
static size_t add_random_cell(struct buf *csv, struct buf *expected, uint64_t *seed)
{
	static const char *const pieces[] = { "\"", ",",  "\r\n", "x\n", "\rx",
					      " ",  "\t", "\\",   "12.5" };
	size_t lines = 0;

	buf_add_char(csv, '"');
	buf_add_char(expected, '[');
	for (size_t left = next_random(seed) % 5; left > 0; left--) {
		const char *piece = pieces[next_random(seed) % LENGTH_OF(pieces)];

		buf_add_str(csv, piece[0] == '"' ? "\"\"" : piece);
		buf_add_str(expected, piece);
		lines += strpbrk(piece, "\r\n") != NULL;
	}
	buf_add_char(csv, '"');
	buf_add_char(expected, ']');
	return lines;
}

static void written_records_read_back_across_many_reads(void **state)
{
	static const char *const ends[] = { "\n", "\r\n", "\r" };
	struct buf csv = { 0 }, expected = { 0 };
	uint64_t seed = 1;

	(void)state;
	for (size_t line = 1; csv.len < 2 << 20; line++) {
		buf_printf(&expected, "%zu:", line);
		for (size_t left = 1 + next_random(&seed) % 3; left > 0; left--) {
			line += add_random_cell(&csv, &expected, &seed);
			buf_add_str(&csv, left > 1 ? "," : ends[next_random(&seed) % 3]);
		}
	}

	char *transcript = transcript_of(buf_view(&csv));

	assert_true(strcmp(transcript, buf_str(&expected)) == 0);
	free(transcript);
	buf_free(&csv);
	buf_free(&expected);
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
		cmocka_unit_test(written_records_read_back_across_many_reads),
		cmocka_unit_test(records_know_their_first_line),
		cmocka_unit_test(local_numbers_lose_their_grouping),
		cmocka_unit_test(column_names_are_lower_case_words),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
