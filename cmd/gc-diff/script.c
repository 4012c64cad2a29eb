#include "cmd/gc-diff/script.h"

#include <libgen.h>
#include <unistd.h>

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

/* A long list of traces would not fit in one argument, so the shell joins several. */
void script_run(struct view script)
{
	enum { PIECE = 100000 };
	static char *const start[] = { "sh", "-c", "IFS=; eval \"unset IFS; $*\"", "sh" };
	ARRAY(char *) words = { 0 };

	for (size_t i = 0; i < LENGTH_OF(start); i++)
		ARRAY_PUSH(words, start[i]);
	for (; script.len > 0; script = view_after(script, PIECE))
		ARRAY_PUSH(words, view_dup(view_first(script, PIECE)));
	ARRAY_PUSH(words, NULL);
	execv("/bin/sh", words.at);
	die_errno("cannot run /bin/sh");
}
