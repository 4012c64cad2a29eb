#include "cmd/gc-diff/script.h"

#include <unistd.h>

#include "common/proc/process.h"

void script_add_path(struct buf *script)
{
	if (!path_finds_siblings()) {
		buf_add_str(script, "export PATH=");
		shell_quote(script, view_of(own_folder()));
		buf_add_str(script, ":\"$PATH\"\n");
	}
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
