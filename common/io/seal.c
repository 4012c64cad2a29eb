#include "common/io/seal.h"

#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "common/base/number.h"

/* A pipe's mark is its sticky bit, which both ends see and which means nothing else there. */
enum { PIPE_MARK = S_ISVTX, PIPE_MODE = S_IRUSR | S_IWUSR, PIPE_FILE_SYSTEM = 0x50495045 };

/*
 * A file's mark holds its sizes before and after the last write. An attribute outlives `>`, so
 * without them it would also condemn whatever another tool writes there next.
 */
#define FILE_MARK "user.perfpipe.unfinished"

/* A named pipe is left alone, as a mark on it would outlast the pipeline. */
static bool is_nameless_pipe(int fd)
{
	struct statfs where;

	return fstatfs(fd, &where) == 0 && where.f_type == PIPE_FILE_SYSTEM;
}

/* A mark that is on a pipe already is another writer's, who may have died, so it must stay. */
static void choose_kind(struct seal *seal, int fd)
{
	struct stat status;

	seal->kind = SEAL_NONE;
	if (fstat(fd, &status) != 0)
		return;
	if (S_ISREG(status.st_mode))
		seal->kind = SEAL_FILE;
	else if (is_nameless_pipe(fd) && !(status.st_mode & PIPE_MARK) &&
		 fchmod(fd, PIPE_MODE | PIPE_MARK) == 0)
		seal->kind = SEAL_PIPE;
}

void seal_before_write(struct seal *seal, int fd, size_t size)
{
	char mark[2 * NUMBER_ROOM], *end;
	struct stat status;

	if (seal->kind == SEAL_UNTRIED)
		choose_kind(seal, fd);
	if (seal->kind != SEAL_FILE || fstat(fd, &status) != 0)
		return;
	end = format_uint(mark, (uint64_t)status.st_size);
	*end++ = ' ';
	end = format_uint(end, (uint64_t)status.st_size + size);
	if (fsetxattr(fd, FILE_MARK, mark, (size_t)(end - mark), 0) != 0)
		seal_finish(seal, fd);
}

void seal_finish(struct seal *seal, int fd)
{
	if (seal->kind == SEAL_PIPE)
		fchmod(fd, PIPE_MODE);
	if (seal->kind == SEAL_FILE)
		fremovexattr(fd, FILE_MARK);
	seal->kind = SEAL_NONE;
}

/* SIGKILL can also stop a write at the end of a page. */
static bool has_file_mark(int fd, uint64_t size)
{
	char text[2 * NUMBER_ROOM];
	ssize_t len = fgetxattr(fd, FILE_MARK, text, sizeof text);
	struct view mark = { text, len > 0 ? (size_t)len : 0 };
	uint64_t before, after;

	if (!parse_uint(view_word(&mark), &before) || !parse_uint(view_word(&mark), &after))
		return false;
	return size == before || size == after ||
	       (size > before && size < after && size % (uint64_t)getpagesize() == 0);
}

bool is_unfinished(int fd)
{
	struct stat status;

	if (fstat(fd, &status) != 0)
		return false;
	if (S_ISREG(status.st_mode))
		return has_file_mark(fd, (uint64_t)status.st_size);
	return (status.st_mode & PIPE_MARK) && is_nameless_pipe(fd);
}
