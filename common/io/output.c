#include "common/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "common/io/seal.h"

enum { WIDE_PIPE = 1 << 20 };

struct output standard_output = { .fd = STDOUT_FILENO, .name = "stdout" };

struct output *output_create(const char *path)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

	if (fd < 0)
		die_errno("%s", path);
	return duplicate(&(struct output){ .fd = fd, .name = path }, sizeof(struct output));
}

bool write_all(int fd, struct view bytes)
{
	while (bytes.len > 0) {
		ssize_t count = seal_write(fd, bytes);

		if (count >= 0)
			bytes = view_after(bytes, (size_t)count);
		else if (errno == EAGAIN)
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		else if (errno != EINTR)
			return false;
	}
	return true;
}

static _Noreturn void die_of_write(struct output *out)
{
	if (out->error == 0)
		out->error = errno;
	errno = out->error; /* a write after a caught failure fails for the first cause */
	out->fd = -1;
	if (errno == EPIPE) { /* SIGPIPE was ignored or blocked; end as quietly as it would */
		signal(SIGPIPE, SIG_DFL);
		raise(SIGPIPE);
		_exit(128 + SIGPIPE);
	}
	die_errno("%s: cannot write", out->name);
}

void output_flush(struct output *out)
{
	size_t count = out->committed;

	if (count == 0)
		return;
	/* A user's pipes share a quota, so only a busy one asks for more. A refusal is harmless. */
	if (!out->widened && count >= OUTPUT_BLOCK / 2) {
		out->widened = true;
		fcntl(out->fd, F_SETPIPE_SZ, WIDE_PIPE);
	}
	out->started = true;
	out->committed = 0;
	if (atomic_exchange(&out->state, OUTPUT_WRITING) == OUTPUT_DYING)
		for (;;) /* another thread is writing the failure line, and then ends us all */
			pause();
	if (!write_all(out->fd,
		       loan_lend(&out->loan, out->fd, view_first(buf_view(&out->buf), count))))
		die_of_write(out);
	if (atomic_exchange(&out->state, OUTPUT_IDLE) == OUTPUT_DYING)
		out->after_write();
	out->buf.len -= count;
	memmove(out->buf.at, out->buf.at + count, out->buf.len);
}

void output_pass_on(struct output *held, struct output *to)
{
	buf_add(&to->buf, view_first(buf_view(&held->buf), held->committed));
	held->buf.len = held->committed = 0;
	output_commit(to);
}

void output_close(struct output *out)
{
	output_commit(out);
	output_flush(out);
	seal_finish(out->fd);
	if (close(out->fd) != 0 && out->started) /* NFS reports a full disk only now */
		die_of_write(out);
	out->fd = -1;
	loan_end(&out->loan);
	buf_free(&out->buf);
	if (out != &standard_output)
		free(out);
}

const char *temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");

	if (folder && *folder)
		return folder;
	return access("/tmp", F_OK) == 0 ? "/tmp" : "."; /* a bare container has none */
}

int open_temporary(void)
{
	char *path = text_printf("%s/perfpipe-XXXXXX", temporary_folder());
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd < 0)
		die_errno("cannot make a temporary file in %s", temporary_folder());
	unlink(path);
	free(path);
	return fd;
}

int rewound(int fd)
{
	if (lseek(fd, 0, SEEK_SET) != 0)
		die_errno("cannot read a temporary file back");
	return fd;
}

bool wants_colour(int fd)
{
	return view_of(getenv("NO_COLOR")).len == 0 && !view_is(view_of(getenv("TERM")), "dumb") &&
	       isatty(fd);
}
