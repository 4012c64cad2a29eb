#include "cmd/tsv-each/outcome.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/stream/result.h"

struct reading {
	struct input *input;
	struct tsv_reader *rows;
	size_t row_count;
	struct tally tally;
};

struct input *outcome_open(const struct run *run)
{
	int fd = fcntl(run->output, F_DUPFD_CLOEXEC, 0);

	if (fd < 0 || lseek(fd, 0, SEEK_SET) < 0)
		die_errno("cannot read the script's output back");
	return input_from_fd(fd, "the script's output");
}

/* A script that forgot `message` means a failure, but as a plain table it would pass. */
static void refuse_stray_failure(const struct tsv_reader *rows, size_t stray_status)
{
	struct view cell = tsv_cell(rows, stray_status);

	if (view_is_one_of(cell, "fail timeout error"))
		tsv_die_at(rows, stray_status, "%s; in result rows, message must follow status",
			   quoted(cell));
}

/* Dies on a failure line, which is how a failure in the middle of a pipeline shows. */
static void read_rows(void *context)
{
	struct reading *reading = context;

	reading->rows = tsv_open_input(reading->input);
	reading->rows->keep_empty_rows = true;

	size_t status_column = header_find_status(&reading->rows->header);
	size_t stray_status =
		status_column == NOT_FOUND ? tsv_find(reading->rows, "status") : NOT_FOUND;

	while (tsv_next(reading->rows)) {
		refuse_stray_failure(reading->rows, stray_status);
		reading->tally.count[result_status(reading->rows, status_column)]++;
		reading->row_count++;
	}
}

/* A program that makes result rows exits 1 when one is bad, or when all are skips. */
static bool rows_explain_exit(const struct tally *tally, int wait_status)
{
	return WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == EXIT_BAD_RESULT &&
	       (tally_bad(tally) > 0 || tally_nothing_ran(tally));
}

void outcome_check(struct run *run)
{
	struct reading reading = { .input = outcome_open(run) };
	const char *failure = run->output_size > 0 ? attempt(read_rows, &reading) : NULL;
	bool ended_well =
		run->wait_status == 0 || rows_explain_exit(&reading.tally, run->wait_status);

	if (failure)
		buf_add_str(&run->trouble, failure);
	else if (reading.row_count == 0 || !ended_well)
		run_describe_end(run, &run->trouble);

	if (reading.rows)
		tsv_close(reading.rows);
	input_close(reading.input);
}
