#include "cmd/tsv-each/run.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/io/output.h"
#include "common/proc/process.h"

enum { MAX_OUTPUT_GIB = 2, READ_SIZE = 64 << 10, ERR_TAIL_SIZE = 1000 };

struct run run_of_row(const struct tsv_reader *in, enum status status)
{
	struct run run = {
		.status = status, .out_pipe = CLOSED, .err_pipe = CLOSED, .output = CLOSED
	};

	run.row = arena_allocate(&run.arena, in->header.width * sizeof *run.row);
	for (size_t column = 0; column < in->header.width; column++)
		run.row[column] = arena_copy(&run.arena, tsv_cell(in, column));
	return run;
}

static void close_once(int *fd)
{
	if (*fd != CLOSED)
		close(*fd);
	*fd = CLOSED;
}

void run_start(struct run *run, char *script, char *const environment[])
{
	char *argv[] = { "/bin/sh", "-c", "--", script, "sh", NULL };
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC); /* our stdin holds the other rows */
	int out[2], err[2];

	if (nothing < 0)
		die_errno("/dev/null");
	run->output = open_temporary();
	process_pipe(out);
	process_pipe(err);
	run->out_pipe = out[0];
	run->err_pipe = err[0];
	run->pid = process_start(argv, environment,
				 (struct process_streams){ nothing, out[1], err[1] });
	if (run->pid < 0) {
		buf_printf(&run->trouble, "cannot run %s: %s", argv[0], strerror(errno));
		run->pid = 0;
	}
	close(nothing);
	close(out[1]);
	close(err[1]);
}

/* Good until the next call. */
static struct view read_pipe(int *fd)
{
	static char block[READ_SIZE];
	ssize_t count = TEMP_FAILURE_RETRY(read(*fd, block, sizeof block));

	if (count < 0)
		die_errno("cannot read from the script");
	if (count == 0)
		close_once(fd);
	return (struct view){ block, (size_t)count };
}

size_t run_read_out(struct run *run)
{
	struct view bytes = read_pipe(&run->out_pipe);

	if (!write_all(run->output, bytes))
		die_errno("cannot keep the script's output in a temporary file");
	run->output_size += bytes.len;
	if (run->output_size > (uint64_t)MAX_OUTPUT_GIB << 30) {
		buf_printf(&run->trouble, "the script wrote more than %d GiB", MAX_OUTPUT_GIB);
		close_once(&run->out_pipe); /* SIGPIPE ends the writer */
	}
	return bytes.len;
}

size_t run_read_err(struct run *run)
{
	struct view bytes = read_pipe(&run->err_pipe);
	struct buf *tail = &run->err_tail;

	write_all(STDERR_FILENO, bytes);
	buf_add(tail, bytes);
	if (tail->len > ERR_TAIL_SIZE) {
		memmove(tail->at, tail->at + tail->len - ERR_TAIL_SIZE, ERR_TAIL_SIZE);
		tail->len = ERR_TAIL_SIZE;
	}
	return bytes.len;
}

/* Reads what is there now. The pipe's end may never come: a background process can hold it. */
static void drain(struct run *run, int *fd, size_t (*read_once)(struct run *run))
{
	int waiting = 0;

	if (*fd != CLOSED && ioctl(*fd, FIONREAD, &waiting) < 0)
		die_errno("cannot read from the script");
	while (waiting > 0 && *fd != CLOSED)
		waiting -= (int)read_once(run);
	close_once(fd);
}

bool run_reap(struct run *run)
{
	if (run->pid == 0 || waitpid(run->pid, &run->wait_status, WNOHANG) != run->pid)
		return false;
	run->pid = 0;
	drain(run, &run->out_pipe, run_read_out);
	drain(run, &run->err_pipe, run_read_err);
	return true;
}

void run_describe_end(const struct run *run, struct buf *to)
{
	struct view rest = view_trim(buf_view(&run->err_tail));
	struct view last_line = { 0 };

	while (view_split(&rest, '\n', &last_line))
		;
	buf_add_str(to, "the script ");
	if (run->wait_status == 0)
		buf_add_str(to, "gave no rows");
	else
		process_describe(to, run->wait_status);
	if (last_line.len > 0) {
		buf_add_str(to, ": ");
		text_add_printable(to, last_line);
	}
}

void run_free(struct run *run)
{
	close_once(&run->out_pipe);
	close_once(&run->err_pipe);
	close_once(&run->output);
	arena_free(&run->arena);
	buf_free(&run->err_tail);
	buf_free(&run->trouble);
}
