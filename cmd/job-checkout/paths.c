#include "cmd/job-checkout/paths.h"

#include <unistd.h>

#include "cmd/job-checkout/cache.h"
#include "common/base/text.h"

/* What ends a path in a script. */
#define PATH_ENDS " \t\n;&|<>()'\":=,"

/* How much of `text` is the top of the working tree or of a checkout; or 0. */
static size_t top_length(const struct repository *repository, struct view text)
{
	size_t len = cache_tree_length(text);

	if (len == 0 && view_starts_with(text, repository->top))
		len = strlen(repository->top);
	return len < text.len && !strchr("/" PATH_ENDS, text.at[len]) ? 0 : len;
}

static _Noreturn void die_outside(struct view cwd)
{
	die("cwd %s is outside the repository, so both sides would run the same files",
	    quoted(cwd));
}

/* It goes by the names alone, as the folder may be one that the build makes. */
char *place_in_repository(const struct repository *repository, struct view cwd)
{
	bool is_absolute = view_starts_with(cwd, "/");
	size_t top = is_absolute ? top_length(repository, cwd) : 0;
	char *whole = text_printf("%s%.*s", is_absolute ? "" : repository->prefix,
				  VIEW_ARGS(view_after(cwd, top)));
	struct buf place = { 0 };

	if (is_absolute && top == 0)
		die_outside(cwd);
	for (struct view rest = view_of(whole), name; view_split(&rest, '/', &name);) {
		if (view_is(name, "..") && place.len == 0)
			die_outside(cwd);
		if (view_is(name, ".."))
			buf_written(&place, memrchr(place.at, '/', place.len));
		else if (name.len > 0 && !view_is(name, "."))
			buf_printf(&place, "/%.*s", VIEW_ARGS(name));
	}
	free(whole);
	return buf_str(&place);
}

void add_turned_script(struct buf *to, const struct repository *repository, struct view script,
		       const char *tree)
{
	for (bool starts_word = true; script.len > 0;) {
		size_t top = starts_word ? top_length(repository, script) : 0, end = top;

		while (end < script.len && !strchr(PATH_ENDS, script.at[end]))
			end++;

		char *turned = text_printf("%s%.*s", tree, (int)(end - top), script.at + top);

		end = MAX(end, 1);
		if (top > 0 && access(turned, F_OK) == 0)
			buf_add_str(to, turned);
		else
			buf_add(to, view_first(script, end));
		starts_word = strchr(PATH_ENDS, script.at[end - 1]) != NULL;
		script = view_after(script, end);
		free(turned);
	}
}
