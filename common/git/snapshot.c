#include "common/git/snapshot.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/folder.h"
#include "common/io/input.h"

#define SUBJECT "Uncommitted changes"

bool is_working_tree(const char *path)
{
	return access(text_printf("%s/.git", path), F_OK) == 0;
}

submodule_list list_submodules(struct git *git)
{
	submodule_list list = { 0 };

	free(GIT(git, "ls-files", "-z", "--stage"));
	for (struct view rest = buf_view(&git->out), entry; view_split(&rest, '\0', &entry);) {
		struct view fields;

		if (view_take(&entry, "160000 ") && view_split(&entry, '\t', &fields))
			ARRAY_PUSH(list, (struct submodule){ view_dup(entry),
							     view_dup(view_word(&fields)) });
	}
	return list;
}

/* By the index's own time, git knows which files may have changed within one tick of the clock. */
static void copy_index(struct git *git, const char *copy)
{
	char *path = GIT(git, "rev-parse", "--path-format=absolute", "--git-path", "index");
	struct stat file;

	if (stat(path, &file) == 0) {
		struct input *in = input_open(path);

		file_write(copy, input_peek(in, SIZE_MAX));
		input_close(in);
		utimensat(AT_FDCWD, copy, (struct timespec[]){ file.st_atim, file.st_mtim }, 0);
	}
}

static void add_submodules(struct git *git)
{
	submodule_list submodules = list_submodules(git);

	for (size_t i = 0; i < submodules.len; i++) {
		char *top = text_printf("%s/%s", git->folder, submodules.at[i].path);

		if (is_working_tree(top))
			GIT(git, "update-index", "--cacheinfo", "160000", snapshot(top),
			    submodules.at[i].path);
	}
}

char *snapshot(const char *top)
{
	struct git git = { .folder = top };
	char *index = temporary_index();

	copy_index(&git, index);
	git.index = index;
	GIT_TRY(&git, "update-index", "-q", "--really-refresh"); /* ends --assume-unchanged */
	GIT(&git, "add", "--all");
	add_submodules(&git);

	char *tree = GIT(&git, "write-tree");

	temporary_index_remove(index);
	git.index = NULL;

	char *head = GIT_ASK(&git, "rev-parse", "--quiet", "--verify", "HEAD");

	if (view_is(view_of(GIT_ASK(&git, "rev-parse", "HEAD^{tree}")), tree))
		return head;
	return git_commit_tree(&git, tree, head, SUBJECT);
}

bool is_snapshot(const char *commit)
{
	char *answer = GIT_ASK(&(struct git){ 0 }, "log", "-1", "--format=%ct %s", commit, "--");

	return view_is(view_of(answer), "0 " SUBJECT);
}
