#include "cmd/gc-diff/script.h"

#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

#include "common/io/output.h"
#include "common/proc/process.h"

/* Where the first gc-diff in PATH really is, or NULL. The caller frees it. */
static char *find_in_path(void)
{
	struct view rest = view_of(getenv("PATH")), folder;
	struct buf path = { 0 };
	char *found = NULL;

	while (!found && view_split(&rest, ':', &folder)) {
		path.len = 0;
		buf_printf(&path, "%.*s/gc-diff", VIEW_ARGS(folder));
		found = realpath(buf_str(&path), NULL);
	}
	buf_free(&path);
	return found;
}

void script_add_path(struct buf *script)
{
	char *in_path = find_in_path();

	if (!in_path || strcmp(dirname(in_path), own_folder()) != 0) {
		buf_add_str(script, "export PATH=");
		shell_quote(script, view_of(own_folder()));
		buf_add_str(script, ":\"$PATH\"\n");
	}
	free(in_path);
}

void script_add_option(struct buf *script, const char *name, const char *value)
{
	buf_printf(script, " %s ", name);
	shell_quote(script, view_of(value));
}

/* The script goes through a file, since a long list of traces would not fit in an argument. */
void script_run(struct view script)
{
	int fd = open_temporary();
	struct buf path = { 0 };

	if (!write_all(fd, script) || fcntl(fd, F_SETFD, 0) != 0)
		die_errno("cannot write a temporary file");
	buf_printf(&path, "/proc/self/fd/%d", fd);
	execl("/bin/sh", "sh", buf_str(&path), (char *)NULL);
	die_errno("cannot run /bin/sh");
}
