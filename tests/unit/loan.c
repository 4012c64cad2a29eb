#include "common/io/loan.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/intern.h"
#include "common/io/output.h"
#include "tests/unit/unit.h"

enum { PIECE_WORDS = 100003, PIECES = 20 }; /* two pieces are more than the ring holds */

/* Takes small bites, so that the writer is always ahead. Succeeds if the words count up from 0. */
static _Noreturn void read_words(int fd)
{
	FILE *in = fdopen(fd, "r");
	uint64_t word, count = 0;

	while (fread(&word, sizeof word, 1, in) == 1 && word == count)
		count++;
	_exit(count != (uint64_t)PIECE_WORDS * PIECES);
}

/* Sends the words to a child, and returns how many pieces were lent whole. */
static size_t send_words(bool invites)
{
	static uint64_t piece[PIECE_WORDS];
	struct loan loan = { 0 };
	uint64_t count = 0;
	size_t lent = 0;
	int ends[2], status;

	assert_int_equal(pipe(ends), 0);
	fcntl(ends[1], F_SETPIPE_SZ, 1 << 20);
	if (fork() == 0) {
		close(ends[1]);
		if (invites)
			loan_invite(ends[0]);
		read_words(ends[0]);
	}
	close(ends[0]);
	for (size_t i = 0; i < PIECES; i++) {
		for (size_t word = 0; word < PIECE_WORDS; word++)
			piece[word] = count++;

		struct view rest = loan_lend(&loan, ends[1], KEY_OF(piece));

		lent += rest.len == 0;
		assert_true(write_all(ends[1], rest));
	}
	loan_end(&loan);
	close(ends[1]);
	assert_true(wait(&status) > 0);
	assert_int_equal(status, 0);
	return lent;
}

static void lent_bytes_are_not_overwritten_before_they_are_read(void **state)
{
	(void)state;
	assert_in_range(send_words(true), PIECES / 2, PIECES - 1);
}

static void a_reader_that_may_splice_is_lent_nothing(void **state)
{
	(void)state;
	assert_int_equal(send_words(false), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lent_bytes_are_not_overwritten_before_they_are_read),
		cmocka_unit_test(a_reader_that_may_splice_is_lent_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
