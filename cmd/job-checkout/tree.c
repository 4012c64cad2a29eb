#include "cmd/job-checkout/tree.h"

#include "common/base/text.h"
#include "common/io/folder.h"

char *tree_with_pins(const char *commit, struct view pins, const char *source)
{
	char *index = temporary_index();
	struct git git = { .index = index };

	GIT(&git, "read-tree", commit);
	FOR_FIELDS (line, pins, '\n') {
		char *path = view_dup(line);

		if (line.len > 0) {
			GIT(&git, "reset", "--quiet", source, "--", path);
			if (!GIT_TRY(&git, "ls-files", "--error-unmatch", "--", path))
				die("pin: the candidate has no %s, or git ignores it",
				    quoted(line));
		}
	}

	char *tree = GIT(&git, "write-tree");

	temporary_index_remove(index);
	return tree;
}

/* No text gives no file. */
static void put_file(const char *folder, const char *name, struct view text)
{
	if (text.len > 0)
		file_write(text_printf("%s/.git/%s", folder, name),
			   view_of(text_printf("%.*s\n", VIEW_ARGS(text))));
}

/*
 * The new repository borrows the source's objects and has its tags, for builds that ask git for a
 * version. The source writes the files, since its settings know of LFS and of objects to be
 * fetched.
 */
static void write_files(const char *source, const char *commit, const char *folder)
{
	char *index = text_printf("%s/.git/index", folder);
	struct git from = { .folder = source, .tree = folder, .index = index };
	char *common = GIT(&from, "rev-parse", "--path-format=absolute", "--git-common-dir");
	char *format = GIT(&from, "rev-parse", "--show-object-format");
	char *cuts = file_read(text_printf("%s/shallow", common));
	char *tags = GIT(&from, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags");
	struct git new = { 0 };

	GIT(&new, "init", "--quiet", "--template=", "--object-format", format, folder);
	put_file(folder, "objects/info/alternates", view_of(text_printf("%s/objects", common)));
	put_file(folder, "shallow", view_trim(view_of(cuts)));
	put_file(folder, "packed-refs", view_of(tags));
	put_file(folder, "HEAD", view_of(commit));
	if (!GIT_TRY(&from, "read-tree", "--reset", "-u", "--no-sparse-checkout",
		     "--no-recurse-submodules", commit))
		die("cannot write the checkout %s; is the disk full? git says: %s", folder,
		    buf_str(&from.said));
}

static void check_out(const char *source, const char *commit, const char *folder);

/* Where git keeps a submodule that is not in the user's working tree, under its name. */
static char *kept_module(const char *source, const char *folder, const char *path)
{
	struct git from = { .folder = source }, new = { .folder = folder };
	char *common = GIT(&from, "rev-parse", "--path-format=absolute", "--git-common-dir");
	struct view name = view_of(path);

	if (GIT_TRY(&new, "config", "--file=.gitmodules", "--name-only", "--fixed-value",
		    "--get-regexp", "\\.path$", path)) {
		name = view_after(buf_view(&new.out), strlen("submodule."));
		name.len -= MIN(name.len, strlen(".path"));
	}

	return text_printf("%s/modules/%.*s", common, VIEW_ARGS(name));
}

static bool has_commit(const char *source, const char *commit, const char *folder)
{
	struct git from = { .folder = source, .tree = folder };

	return GIT_TRY(&from, "cat-file", "-e", commit);
}

/* One that the user has not checked out may be optional, and private. */
static void clone_submodule(const char *source, const char *folder, const char *path,
			    bool is_needed)
{
	struct git from = { .folder = source }, new = { .folder = folder };
	bool has_origin = GIT_TRY(&from, "remote", "get-url", "origin");
	char *origin =
		text_printf("remote.origin.url=%s", has_origin ? buf_str(&from.out) : source);

	if (!GIT_TRY(&new, "-c", origin, "submodule", "--quiet", "update", "--init", "--recursive",
		     "--", path))
		(is_needed ? die : warning)("cannot get the submodule %s: %s", path,
					    buf_str(&new.said));
}

static void add_submodule(const char *source, const char *folder, struct submodule submodule)
{
	char *own = text_printf("%s/%s", source, submodule.path),
	     *kept = kept_module(source, folder, submodule.path);
	char *place = text_printf("%s/%s", folder, submodule.path);

	if (is_working_tree(own) && has_commit(own, submodule.commit, place))
		check_out(own, submodule.commit, place);
	else if (has_commit(kept, submodule.commit, place))
		check_out(kept, submodule.commit, place);
	else
		clone_submodule(source, folder, submodule.path, is_working_tree(own));
}

static void check_out(const char *source, const char *commit, const char *folder)
{
	struct git new = { .folder = folder };

	make_folders(folder);
	write_files(source, commit, folder);

	submodule_list submodules = list_submodules(&new);

	for (size_t i = 0; i < submodules.len; i++)
		add_submodule(source, folder, submodules.at[i]);
}

void tree_check_out(const struct repository *repository, const char *commit, const char *tree,
		    const char *folder)
{
	struct git git = { 0 };
	char *own = GIT(&git, "log", "-1", "--format=%T", commit, "--");
	char *pinned =
		strcmp(own, tree) == 0 ? NULL : git_commit_tree(&git, tree, commit, "Pinned paths");

	check_out(repository->top, pinned ? pinned : commit, folder);
}
