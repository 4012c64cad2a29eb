/* What no output shows: when reading a pipe flushes standard output. */
#include "common/io/source.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/io/output.h"
#include "tests/unit/unit.h"

enum { BITE = 1024, BITES = 40 };

/* Commits a byte, reads, and returns whether the byte was written before that. */
static bool read_flushes(struct source *source, size_t expected, struct await await)
{
	char bite[BITE];

	buf_add_char(&standard_output.buf, 'x');
	output_commit(&standard_output);
	assert_int_equal(source_read(source, bite, BITE, await), expected);
	return standard_output.committed == 0;
}

static void close_writer(void *writer, int reader)
{
	(void)reader;
	close(*(int *)writer);
}

static void a_busy_pipe_flushes_seldom_but_always_before_a_wait(void **state)
{
	static const char burst[BITES * BITE];
	size_t flushes = 0;
	int ends[2];

	(void)state;
	standard_output.fd = open("/dev/null", O_WRONLY);
	assert_int_equal(pipe(ends), 0);

	struct source *source = source_open(ends[0], VIEW(""));

	assert_true(write_all(ends[1], VIEW("plain")));
	assert_true(read_flushes(source, 5, (struct await){ 0 }));
	assert_true(write_all(ends[1], (struct view){ burst, sizeof burst }));
	for (size_t i = 0; i < BITES; i++)
		flushes += read_flushes(source, BITE, (struct await){ 0 });
	assert_int_equal(flushes, 3);
	assert_true(read_flushes(source, 0, (struct await){ close_writer, &ends[1] }));
	source_close(source);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_busy_pipe_flushes_seldom_but_always_before_a_wait),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
