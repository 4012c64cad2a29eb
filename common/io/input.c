#include "common/io/input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/text.h"

enum { LONGEST_FAILURE_LINE = 5000, LONGEST_REPORT = 4000 };

static void end_window(struct input *in)
{
	char *end = buf_room(&in->store, INPUT_PADDING);

	memset(end, '\n', INPUT_PADDING);
	in->window = buf_view(&in->store);
}

static struct input *input_of(struct source *source, const char *name)
{
	struct input *in = allocate(1, sizeof *in);

	in->name = view_dup(view_of(name));
	in->source = source;
	end_window(in);
	return in;
}

struct input *input_from_fd(int fd, const char *name)
{
	struct input *in = input_of(source_open(fd, VIEW("")), name);
	struct stat status;

	if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
		in->file_size = (uint64_t)status.st_size;
	return in;
}

struct input *input_from_memory(struct view bytes, const char *name)
{
	return input_of(source_open(-1, bytes), name);
}

struct input *input_open(const char *path)
{
	bool is_stdin = strcmp(path, "-") == 0;
	const char *name = is_stdin ? "stdin" : path;
	int fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
			  : open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		die_errno("%s", name);
	return input_from_fd(fd, name);
}

void input_close(struct input *in)
{
	if (!in)
		return;
	source_close(in->source);
	buf_free(&in->store);
	free(in->failure);
	free(in->name);
	free(in);
}

void relay_failure(const struct input *in, struct view line)
{
	if (!view_take(&line, FAILURE_MARK))
		return;
	view_split(&(struct view){ line.at, line.len }, '\n', &line);
	die_relaying(in->name, view_dup(utf8_first(view_trim(line), LONGEST_REPORT)));
}

/*
 * Where a failure line starts that ends the bytes, and follows half a line or binary data; or NULL.
 * In a cell, its backslash would be doubled.
 */
static const char *find_glued_failure(struct view bytes)
{
	if (!view_ends_with(bytes, "\n"))
		return NULL;

	const char *end = bytes.at + bytes.len - 1;
	const char *start = end - MIN(bytes.len - 1, LONGEST_FAILURE_LINE);
	const char *line_end = memrchr(start, '\n', (size_t)(end - start));

	for (const char *at = line_end ? line_end + 1 : start; at < end; at++) {
		struct view rest = view_between(at, end);

		if (view_take(&rest, "\\\\"))
			at++;
		else if (view_take(&rest, FAILURE_MARK) &&
			 view_starts_with(
				 view_after(rest, strspn(rest.at, "abcdefghijklmnopqrstuvwxyz-")),
				 ": "))
			return at - 1 == line_end ? NULL : at;
	}
	return NULL;
}

bool input_fill(struct input *in)
{
	const char *failure;
	char *to;
	size_t count;

	relay_failure(in, view_of(in->failure));
	if (in->window.at != in->store.at)
		memmove(in->store.at, in->window.at, in->window.len);
	in->store.len = in->window.len;
	to = buf_room(&in->store, INPUT_BLOCK + INPUT_PADDING);
	count = source_read(in->source, to, INPUT_BLOCK, in->await);
	buf_written(&in->store, to + count);
	in->delivered += count;
	failure = count > 0 ? find_glued_failure(buf_view(&in->store)) : NULL;
	if (failure) {
		in->failure = view_dup(view_between(failure, to + count));
		if (failure <= to)
			relay_failure(in, view_of(in->failure));
		in->delivered -= (size_t)(to + count - failure);
		buf_written(&in->store, failure);
	}
	end_window(in);
	if (count > 0)
		return true;
	in->damage = source_damage(in->source);
	if (in->damage && !in->keep_damage)
		die("%s: %s", in->name, in->damage);
	return false;
}

void input_hand_over(struct input *in, size_t count, struct input *piece)
{
	struct view taken = view_first(in->window, count);
	struct buf spare = piece->store;

	buf_set(&spare, view_after(in->window, count));
	piece->store = in->store;
	in->store = spare;
	end_window(in);
	buf_written(&piece->store, taken.at + taken.len);
	end_window(piece);
	piece->window = taken;
}

bool input_is_idle(struct input *in, int ms)
{
	return in->window.len == 0 && source_is_idle(in->source, ms);
}

double input_progress(const struct input *in)
{
	return source_progress(in->source);
}
