#include "common/io/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/io/input.h"
#include "common/io/output.h"

enum { OPEN_FOLDERS = 32, BLOCK_SIZE = 512 };

#define SCRATCH_NAME "perfpipe-scratch-"

static char *scratch;
static pid_t scratch_owner;

void make_folders(const char *path)
{
	struct buf parent = { 0 };

	FOR_FIELDS (part, view_of(path), '/') {
		buf_printf(&parent, "%.*s/", VIEW_ARGS(part));
		if (mkdir(buf_str(&parent), 0777) != 0 && errno != EEXIST)
			die_errno("cannot make the folder %s", path);
	}
	if (access(buf_str(&parent), W_OK) != 0)
		die_errno("cannot write in the folder %s", path);
	buf_free(&parent);
}

void make_temporary_folder(struct buf *path)
{
	const char *parent = temporary_folder();

	buf_printf(path, "%s/perfpipe-XXXXXX", parent);
	if (!mkdtemp(buf_str(path))) {
		path->len = 0;
		die_errno("cannot make a folder in %s", parent);
	}
}

/* Some builds, such as Go's, leave folders that nobody may write in. */
static int open_up(const char *path, const struct stat *file, int kind, struct FTW *place)
{
	(void)place;
	if ((kind == FTW_D || kind == FTW_DNR) && (file->st_mode & S_IRWXU) != S_IRWXU)
		chmod(path, S_IRWXU);
	return 0;
}

static int remove_one(const char *path, const struct stat *file, int kind, struct FTW *place)
{
	(void)file, (void)kind, (void)place;
	return remove(path);
}

static bool try_to_remove(const char *path)
{
	nftw(path, open_up, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT);
	return nftw(path, remove_one, OPEN_FOLDERS, FTW_PHYS | FTW_DEPTH) == 0 || errno == ENOENT;
}

void remove_all(const char *path)
{
	if (!try_to_remove(path))
		die_errno("cannot remove %s", path);
}

/* A program holds the lock of its scratch folder for as long as it lives. */
static void remove_abandoned_scratch(const char *parent)
{
	DIR *folder = opendir(parent);
	struct stat file;

	for (struct dirent *entry; folder && (entry = readdir(folder));) {
		if (!view_starts_with(view_of(entry->d_name), SCRATCH_NAME))
			continue;

		char *path = text_printf("%s/%s", parent, entry->d_name);
		int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

		if (fstat(fd, &file) == 0 && file.st_uid == geteuid() &&
		    flock(fd, LOCK_EX | LOCK_NB) == 0)
			try_to_remove(path);
		close(fd);
		free(path);
	}
	if (folder)
		closedir(folder);
}

const char *scratch_folder(void)
{
	if (scratch)
		return scratch;

	char *parent = absolute_path(temporary_folder());

	remove_abandoned_scratch(parent);
	do { /* until it is locked, another program may take it for abandoned */
		free(scratch);
		scratch = text_printf("%s/" SCRATCH_NAME "XXXXXX", parent);
		if (!mkdtemp(scratch))
			die_errno("cannot make a folder in %s", parent);
		flock(open(scratch, O_RDONLY | O_CLOEXEC), LOCK_EX);
	} while (access(scratch, F_OK) != 0);
	free(parent);
	scratch_owner = getpid();
	atexit(scratch_remove);
	return scratch;
}

void scratch_remove(void)
{
	if (scratch_owner == getpid())
		try_to_remove(scratch);
}

static uint64_t size_so_far;

static int add_size(const char *path, const struct stat *file, int kind, struct FTW *place)
{
	(void)path, (void)place;
	if (kind != FTW_NS)
		size_so_far += (uint64_t)file->st_blocks * BLOCK_SIZE;
	return 0;
}

uint64_t size_on_disk(const char *path)
{
	size_so_far = 0;
	nftw(path, add_size, OPEN_FOLDERS, FTW_PHYS);
	return size_so_far;
}

void file_write(const char *path, struct view text)
{
	struct output *out = output_create(path);

	buf_add(&out->buf, text);
	output_close(out);
}

char *file_read(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return NULL;

	struct input *in = input_from_fd(fd, path);
	char *text = view_dup(input_peek(in, SIZE_MAX));

	input_close(in);
	return text;
}

int lock_folder(const char *path, bool may_wait)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd >= 0 && flock(fd, LOCK_EX | (may_wait ? 0 : LOCK_NB)) == 0)
		return fd;
	if (errno != EWOULDBLOCK)
		die_errno("cannot lock the folder %s", path);
	close(fd);
	return -1;
}

char *absolute_path(const char *path)
{
	char *absolute = realpath(path, NULL);

	if (!absolute)
		die_errno("%s", path);
	return absolute;
}

char *cache_folder(const char *name)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	char *path;

	if (cache && cache[0] == '/')
		path = text_printf("%s/perfpipe/%s", cache, name);
	else if (home && home[0] == '/')
		path = text_printf("%s/.cache/perfpipe/%s", home, name);
	else
		die("there is no folder for the cache; set XDG_CACHE_HOME or HOME");
	make_folders(path);
	return absolute_path(path);
}
