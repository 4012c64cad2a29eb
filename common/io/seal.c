#include "common/io/seal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

#include "common/base/number.h"

enum { PIPE_FILE_SYSTEM = 0x50495045, MOST_WRITERS = S_IRWXG | S_IRWXO };
enum { MOST_DESCRIPTORS = 1024, LIST_ROOM = 4096, LONGEST_WRITE_S = 60 };

/*
 * A file has a mark for each writer. Attributes outlive `>`, so a stamp says which contents they
 * are about: the file as it was before the write that is under way, and what that write may make of
 * it.
 */
#define STAMP "user.perfpipe.unfinished"
#define MARK_PREFIX STAMP "."

struct stamp {
	int64_t size, modified_s, modified_ns;
	int64_t largest_size, latest_s;
};

static enum { UNMARKED, MARKED_PIPE, MARKED_FILE } marked[MOST_DESCRIPTORS];
static char our_mark[sizeof MARK_PREFIX + NUMBER_ROOM];

/* A named pipe is left alone, as a mark on it would outlast the pipeline. */
static bool is_nameless_pipe(int fd)
{
	struct statfs where;

	return fstatfs(fd, &where) == 0 && where.f_type == PIPE_FILE_SYSTEM;
}

/* A pipe's mode counts its writers in the low bits, and is sticky while there are any. */
static bool count_writers(int fd, int change)
{
	struct stat status;
	int count = -1;
	bool is_counted;

	fcntl(fd, F_SETLKW, &(struct flock){ .l_type = F_WRLCK, .l_len = 1 });
	if (fstat(fd, &status) == 0)
		count = (int)(status.st_mode & MOST_WRITERS) + change;
	is_counted = count >= 0 && count <= MOST_WRITERS &&
		     fchmod(fd, S_IRUSR | S_IWUSR | (count ? S_ISVTX | (mode_t)count : 0)) == 0;
	fcntl(fd, F_SETLK, &(struct flock){ .l_type = F_UNLCK, .l_len = 1 });
	return is_counted;
}

static bool set_stamp(int fd, size_t coming)
{
	struct stat file;

	return fstat(fd, &file) == 0 &&
	       fsetxattr(fd, STAMP,
			 &(struct stamp){ file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec,
					  file.st_size + (int64_t)coming,
					  time(NULL) + LONGEST_WRITE_S },
			 sizeof(struct stamp), 0) == 0;
}

static bool fits_stamp(int fd)
{
	struct stamp stamp;
	struct stat file;

	if (fgetxattr(fd, STAMP, &stamp, sizeof stamp) != sizeof stamp || fstat(fd, &file) != 0)
		return false;
	if (file.st_size == stamp.size)
		return file.st_mtim.tv_sec == stamp.modified_s &&
		       file.st_mtim.tv_nsec == stamp.modified_ns;
	return file.st_size > stamp.size && file.st_size <= stamp.largest_size &&
	       file.st_mtim.tv_sec <= stamp.latest_s;
}

/* Takes off the marks that are about earlier contents. Returns whether any is left. */
static bool keep_valid_marks(int fd)
{
	char names[LIST_ROOM];
	ssize_t len = flistxattr(fd, names, sizeof names);

	for (const char *name = names; name < names + len; name += strlen(name) + 1) {
		if (!view_starts_with(view_of(name), MARK_PREFIX))
			continue;
		if (fits_stamp(fd))
			return true;
		fremovexattr(fd, name);
	}
	return false;
}

void seal_begin(int fd)
{
	struct stat status;

	if (fd >= MOST_DESCRIPTORS || fstat(fd, &status) != 0)
		return;
	if (S_ISREG(status.st_mode)) {
		*format_uint(stpcpy(our_mark, MARK_PREFIX), (uint64_t)getpid()) = '\0';
		keep_valid_marks(fd);
		marked[fd] = set_stamp(fd, 0) ? MARKED_FILE : UNMARKED;
		fsetxattr(fd, our_mark, "", 0, 0);
	} else if (is_nameless_pipe(fd) && count_writers(fd, 1)) {
		marked[fd] = MARKED_PIPE;
	}
}

ssize_t seal_write(int fd, struct view bytes)
{
	ssize_t count;
	int error;

	if (fd < 0 || fd >= MOST_DESCRIPTORS || marked[fd] != MARKED_FILE)
		return write(fd, bytes.at, bytes.len);
	set_stamp(fd, bytes.len);
	count = write(fd, bytes.at, bytes.len);
	error = errno;
	set_stamp(fd, 0);
	errno = error;
	return count;
}

void seal_finish(int fd)
{
	if (fd < 0 || fd >= MOST_DESCRIPTORS)
		return;
	if (marked[fd] == MARKED_PIPE)
		count_writers(fd, -1);
	if (marked[fd] == MARKED_FILE) {
		fremovexattr(fd, our_mark);
		if (!keep_valid_marks(fd))
			fremovexattr(fd, STAMP);
	}
	marked[fd] = UNMARKED;
}

bool is_unfinished(int fd)
{
	struct stat status;

	if (fstat(fd, &status) != 0)
		return false;
	if (S_ISREG(status.st_mode))
		return fits_stamp(fd);
	return (status.st_mode & S_ISVTX) && is_nameless_pipe(fd);
}
