#include <dirent.h>
#include <unistd.h>

#include "common/git/git.h"
#include "common/io/folder.h"
#include "common/proc/pipeline.h"
#include "common/proc/process.h"

#define SUITE_FILE "perfpipe.yaml"

/* A hook or `git rebase --exec` sets these. They would turn a checkout's git on the user's files.
 */
static void forget_repository_variables(void)
{
	static const char *const names[] = { "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
					     "GIT_COMMON_DIR", "GIT_PREFIX" };

	for (size_t i = 0; i < LENGTH_OF(names); i++)
		unsetenv(names[i]);
}

static struct git finder;

const struct repository *repository_find(void)
{
	static struct repository found;

	forget_repository_variables();
	if (!GIT_TRY(&finder, "rev-parse", "--path-format=absolute", "--show-toplevel",
		     "--show-prefix", "--git-dir", "--git-common-dir"))
		return NULL;

	struct view rest = buf_view(&finder.out), line;
	const char **fields[] = { &found.top, &found.prefix, &found.own, &found.common };

	for (size_t i = 0; i < LENGTH_OF(fields); i++)
		*fields[i] = view_split(&rest, '\n', &line) ? view_dup(line) : "";
	if (rest.at)
		die("the repository's path has a line end in it, or git is older than 2.31");
	return &found;
}

const struct repository *repository_require(void)
{
	const struct repository *repository = repository_find();

	if (!repository)
		die("this needs a git repository: %s", buf_str(&finder.said));
	return repository;
}

static const char *folder;

const char *in_out(const char *name)
{
	return text_printf("%s/%s", folder, name);
}

/* Were it in the working tree, its files would otherwise count as the user's uncommitted work. */
static void hide_from_git_if_empty(void)
{
	struct dirent **names;

	if (scandir(folder, &names, NULL, NULL) == 2) /* . and .. */
		file_write(in_out(".gitignore"), VIEW("*\n"));
}

const char *report_folder(const char *chosen, const char *name, const char *files)
{
	const struct repository *repository = chosen ? NULL : repository_find();

	folder = chosen;

	if (!chosen)
		folder = repository ? text_printf("%s/perfpipe/%s", repository->own, name)
				    : cache_folder(name);
	else if (chosen[0] != '/')
		folder = text_printf("%s/%s", get_current_dir_name(), chosen);
	pipeline_show_folder(folder);
	if (is_dry_run)
		return folder;
	make_folders(folder);
	if (lock_folder(folder, false) < 0)
		die("another run is using %s; wait for it, or choose a folder with --out", folder);
	hide_from_git_if_empty();
	FOR_WORDS (file, view_of(files))
		remove_all(in_out(view_dup(file)));
	return folder;
}

const char *enter_suite_folder(void)
{
	const struct repository *repository = repository_find();
	const char *prefix = repository ? repository->prefix : "";
	struct buf way_up = { 0 };

	own_folder();
	for (; access(SUITE_FILE, F_OK) != 0; prefix = strchr(prefix, '/') + 1) {
		if (!*prefix)
			return NULL;
		if (chdir("..") != 0)
			die_errno("cannot look for " SUITE_FILE);
		buf_add_str(&way_up, "../");
	}
	if (way_up.len > 0)
		pipeline_show("cd ", buf_str(&way_up));
	return SUITE_FILE;
}
