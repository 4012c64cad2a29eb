#include <unistd.h>

#include "common/pipe/tsv_reader.h"
#include "common/pipe/tsv_writer.h"
#include "common/stats/quantile.h"
#include "tests/unit/unit.h"

enum { ROWS = 5000, WIDTH = 4 };

static struct view random_cell(uint64_t *seed, char bytes[static 100])
{
	static const char alphabet[] = "\t\n\r\\! tnru\"\0\xFF";
	size_t len = 1 + next_random(seed) % 99;
	bool is_plain = next_random(seed) % 2;

	for (size_t i = 0; i < len; i++)
		bytes[i] = alphabet[is_plain ? 6 : next_random(seed) % (sizeof alphabet - 1)];
	return (struct view){ bytes, len };
}

/* The table is larger than the buffers, so rows straddle every kind of boundary. */
static void any_bytes_survive_writing_and_reading(void **state)
{
	struct output file = { .fd = open_temporary(), .name = "table" };
	struct header header = { 0 };
	uint64_t write_seed = 3, read_seed = 3;
	char bytes[100];

	(void)state;
	header_add_words(&header, "a b c d");
	struct tsv_writer out = tsv_start(&file, &header);

	for (int row = 0; row < ROWS; row++) {
		for (int i = 0; i < WIDTH; i++)
			tsv_put(&out, random_cell(&write_seed, bytes));
		tsv_end_row(&out);
	}
	output_flush(&file);
	lseek(file.fd, 0, SEEK_SET);

	struct input *input = input_from_fd(file.fd, file.name);
	struct tsv_reader *in = tsv_open_input(input);

	for (int row = 0; row < ROWS; row++) {
		assert_true(tsv_next(in));
		for (size_t i = 0; i < WIDTH; i++)
			assert_true(view_equal(tsv_cell(in, i), random_cell(&read_seed, bytes)));
	}
	assert_false(tsv_next(in));
	tsv_close(in);
	input_close(input);
}

static void read_all(void *input)
{
	struct tsv_reader *in = tsv_open_input(input);

	while (tsv_next(in))
		;
}

static void a_far_too_wide_row_is_counted_and_refused(void **state)
{
	struct buf table = { 0 };

	(void)state;
	buf_add_str(&table, "a\tb\nx");
	for (int i = 0; i < 999; i++)
		buf_add_char(&table, '\t');
	assert_string_equal(attempt(read_all, input_from_memory(buf_view(&table), "wide")),
			    "wide:2: the row has 1000 cells, but the header has 2");
}

static void interned_keys_keep_their_numbers(void **state)
{
	struct intern set = { 0 };

	(void)state;
	for (size_t i = 0; i < 100000; i++)
		assert_int_equal(intern_add(&set, KEY_OF(i)), i);
	for (size_t i = 0; i < 100000; i++)
		assert_true(intern_find(&set, KEY_OF(i)) == i &&
			    view_equal(intern_key(&set, i), KEY_OF(i)));
	assert_true(intern_find(&set, VIEW("")) == NOT_FOUND);
	intern_free(&set);
}

static void percentiles_interpolate_between_ranks(void **state)
{
	uint64_t seed = 4;
	double values[201];

	(void)state;
	for (int percent = 0; percent <= 100; percent++) {
		/* 0, 0, 1, 1, 2... shuffled, so that rank 2p holds p. */
		for (size_t i = 0; i < LENGTH_OF(values); i++) {
			size_t other = next_random(&seed) % (i + 1);

			values[i] = other < i ? values[other] : 0;
			values[other] = (double)(i >> 1);
		}
		assert_true(percentile(values, LENGTH_OF(values), percent) == percent);
	}
	assert_true(percentile((double[]){ 40, 10, 20 }, 3, 75) == 30);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_bytes_survive_writing_and_reading),
		cmocka_unit_test(a_far_too_wide_row_is_counted_and_refused),
		cmocka_unit_test(interned_keys_keep_their_numbers),
		cmocka_unit_test(percentiles_interpolate_between_ranks),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
