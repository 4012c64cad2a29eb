#include "cmd/launch-with-timeout/folder.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = 80 };

/* Labels are users' text. The name is safe in a path and needs no quotes in a shell. */
static void add_safe_name(struct buf *path, struct view title)
{
	title = view_first(title, LONGEST_NAME);
	for (size_t i = 0; i < title.len; i++) {
		char byte = title.at[i];

		if (isalnum((unsigned char)byte) || byte == '-' || byte == '.')
			buf_add_char(path, byte);
		else if (path->at[path->len - 1] != '_')
			buf_add_char(path, '_');
	}
}

void make_job_folder(struct buf *path, const char *dir, uint64_t number, struct view title)
{
	size_t stem;

	buf_add_str(path, dir);
	if (!view_ends_with(buf_view(path), "/"))
		buf_add_char(path, '/');
	buf_printf(path, "%" PRIu64 "%s", number, title.len > 0 ? "-" : "");
	add_safe_name(path, title);
	stem = path->len;
	for (unsigned tries = 2; mkdir(buf_str(path), 0777) != 0; tries++) {
		path->len = errno == EEXIST ? stem : 0;
		if (errno != EEXIST)
			die_errno("cannot make a folder in %s", dir);
		buf_printf(path, ".%u", tries);
	}
}

int create_in_folder(const char *folder, const char *name)
{
	struct buf path = { 0 };
	int fd;

	buf_printf(&path, "%s/%s", folder, name);
	fd = open(buf_str(&path), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	if (fd < 0)
		die_errno("cannot create %s", buf_str(&path));
	buf_free(&path);
	return fd;
}

void add_doubling_percent(struct buf *to, const char *path)
{
	for (; *path; path++)
		buf_add(to, *path == '%' ? VIEW("%%") : (struct view){ path, 1 });
}
