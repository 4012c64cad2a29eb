#include "cmd/tsv-store/branch.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/base/number.h"
#include "common/base/text.h"
#include "common/io/folder.h"

/* A push is tried again while others overtake it, and a few times in case a lock refused it. */
enum { MOST_PUSHES = 100, MOST_REFUSALS = 3, LONGEST_PAUSE_US = 300000, STALE_LOCK_S = 5 };

void branch_open(struct branch *branch)
{
	branch->git.folder = repository_require()->top;
	branch->ref = text_printf("refs/heads/%s", branch->name);
	if (!GIT_TRY(&branch->git, "check-ref-format", branch->ref))
		die("--branch: %s is not a name for a branch", quoted(view_of(branch->name)));
}

/* NULL if there is no such branch yet. */
static char *tip_of(struct branch *branch)
{
	return GIT_ASK(&branch->git, "show-ref", "--verify", "--hash", branch->ref);
}

/* Entries of the form "MODE blob HASH\tPATH\0". A commit that is NULL has none. */
static struct view list_tree(struct branch *branch, const char *commit)
{
	const char *listing = commit ? GIT(&branch->git, "ls-tree", "-r", "-z", commit) : "";

	return (struct view){ listing, commit ? branch->git.out.len : 0 };
}

struct entry {
	struct view mode, blob, path;
};

static bool take_entry(struct view *listing, struct entry *entry)
{
	if (!view_split(listing, '\0', &entry->path) || entry->path.len == 0)
		return false;
	entry->mode = view_word(&entry->path);
	view_word(&entry->path);
	entry->blob = view_word(&entry->path);
	return view_take(&entry->path, "\t");
}

static struct stored_file file_of(struct entry entry)
{
	struct stored_file file = { view_dup(entry.path), view_dup(entry.blob), NULL, 0 };
	const char *slash = strrchr(file.name, '/'), *name = slash ? slash + 1 : file.name;
	const char *first = strchr(name, '-'), *last = strrchr(name, '-');

	if (first && last > first + 1 && parse_uint(view_between(name, first), &file.time))
		file.commit = view_dup(view_between(first + 1, last));
	return file;
}

file_list branch_files(struct branch *branch)
{
	struct view listing = list_tree(branch, tip_of(branch));
	file_list files = { 0 };

	for (struct entry entry; take_entry(&listing, &entry);)
		if (view_ends_with(entry.path, ".tsv") || view_ends_with(entry.path, ".tsv.zst") ||
		    view_ends_with(entry.path, ".tsv.gz"))
			ARRAY_PUSH(files, file_of(entry));
	return files;
}

/* A git that was killed leaves its lock, which a live one holds for moments only. */
static void remove_stale_lock(const struct branch *branch, const char *common)
{
	const char *path = text_printf("%s/%s.lock", common, branch->ref);
	struct stat lock;

	for (int waited = 0; stat(path, &lock) == 0; waited++) {
		if (waited == STALE_LOCK_S || time(NULL) - lock.st_mtime > STALE_LOCK_S) {
			remove_all(path);
			return;
		}
		sleep(1);
	}
}

/* Waits for other writers in this repository. Close the result to let them go on. */
static int lock_branch(struct branch *branch)
{
	const char *common = repository_require()->common;
	const char *folder = text_printf("%s/perfpipe/store", common);

	if (strstr(GIT(&branch->git, "worktree", "list", "--porcelain"),
		   text_printf("\nbranch %s\n", branch->ref)))
		die("the branch %s is checked out, and storing results would change that tree",
		    branch->name);
	make_folders(folder);

	int lock = lock_folder(folder, true);

	remove_stale_lock(branch, common);
	return lock;
}

static void refuse_code(struct branch *branch, const char *tip)
{
	if (tip && GIT_TRY(&branch->git, "merge-base", tip, "HEAD"))
		die("%s is a branch of the code; results need one of their own", branch->name);
}

/* git moves the branch only when all is written, and only forward. Either parent may be NULL. */
static void write_commit(struct branch *branch, const char *parent, const char *merged,
			 const char *subject)
{
	struct buf script = { 0 };

	buf_printf(&script, "commit %s\ncommitter perfpipe <> now\ndata %zu\n%s\n", branch->ref,
		   strlen(subject), subject);
	if (parent)
		buf_printf(&script, "from %s\n", parent);
	if (merged)
		buf_printf(&script, "merge %s\n", merged);
	buf_add(&script, buf_view(&branch->changes));
	buf_add_str(&script, "done\n");
	buf_free(&branch->changes);
	branch->git.input = buf_view(&script);
	GIT(&branch->git, "fast-import", "--quiet", "--done", "--date-format=now");
	buf_free(&script);
}

void branch_add(struct branch *branch, const char *name, struct view text)
{
	buf_printf(&branch->changes, "M 644 inline %s\ndata %zu\n", name, text.len);
	buf_add(&branch->changes, text);
}

void branch_commit(struct branch *branch, const char *subject)
{
	int lock = lock_branch(branch);
	const char *tip = tip_of(branch);

	refuse_code(branch, tip);
	write_commit(branch, tip, NULL, subject);
	close(lock);
}

static void add_paths(struct intern *paths, struct view listing)
{
	for (struct entry entry; take_entry(&listing, &entry);)
		intern_add(paths, entry.path);
}

/* Their files, and ours that are new since the two parted: what they removed stays removed. */
static void merge(struct branch *branch, const char *ours, const char *theirs, const char *parted)
{
	struct view listing = list_tree(branch, ours);
	struct intern known = { 0 };

	add_paths(&known, list_tree(branch, theirs));
	add_paths(&known, list_tree(branch, parted));
	for (struct entry entry; take_entry(&listing, &entry);) {
		if (intern_find(&known, entry.path) != NOT_FOUND)
			continue;
		buf_printf(&branch->changes, "M %.*s %.*s \"", VIEW_ARGS(entry.mode),
			   VIEW_ARGS(entry.blob));
		for (size_t i = 0; i < entry.path.len; i++)
			buf_printf(&branch->changes, "\\%03o", (unsigned char)entry.path.at[i]);
		buf_add_str(&branch->changes, "\"\n");
	}
	write_commit(branch, theirs, ours, "Merge results");
}

static const char *remote_of(const struct branch *branch)
{
	return branch->remote ? branch->remote : "origin";
}

/* Returns the remote's tip, which is empty if it lacks the branch. */
static const char *fetch_tip(struct branch *branch)
{
	struct git *git = &branch->git;
	bool is_reached = GIT_TRY(git, "ls-remote", "--", remote_of(branch), branch->ref);
	struct view listed = buf_view(&git->out);
	const char *tip = view_dup(view_word(&listed));

	if (!is_reached ||
	    (*tip && !GIT_TRY(git, FETCH, "--no-filter", "--", remote_of(branch), branch->ref)))
		die("cannot fetch %s from the remote: %s", branch->name, buf_str(&git->said));
	return tip;
}

static void take_in(struct branch *branch, const char *theirs)
{
	int lock = lock_branch(branch);
	const char *ours = tip_of(branch),
		   *parted = ours ? GIT_ASK(&branch->git, "merge-base", ours, theirs) : NULL;

	refuse_code(branch, theirs);
	if (!ours || view_is(view_of(parted), ours))
		GIT(&branch->git, "update-ref", branch->ref, theirs, ours ? ours : "");
	else if (!view_is(view_of(parted), theirs))
		merge(branch, ours, theirs, parted);
	close(lock);
}

void branch_pull(struct branch *branch)
{
	bool has_remote = branch->remote || GIT_TRY(&branch->git, "remote", "get-url", "origin");
	const char *theirs = has_remote ? fetch_tip(branch) : "";

	if (*theirs)
		take_in(branch, theirs);
}

void branch_push(struct branch *branch)
{
	const char *both = text_printf("%s:%s", branch->ref, branch->ref), *last = "";
	const char *tip = tip_of(branch);

	if (!tip)
		die("there is no branch %s to push", branch->name);
	refuse_code(branch, tip);
	srandom((unsigned)getpid());
	for (int pushes = 1, refusals = 0;; pushes++) {
		if (GIT_TRY(&branch->git, "push", "--quiet", "--no-follow-tags",
			    "--no-recurse-submodules", "--", remote_of(branch), both))
			return;

		const char *why = view_dup(buf_view(&branch->git.said));

		usleep((useconds_t)random() % LONGEST_PAUSE_US);

		const char *theirs = fetch_tip(branch);

		refusals = strcmp(theirs, last) == 0 ? refusals + 1 : 0;
		if (refusals == MOST_REFUSALS || pushes == MOST_PUSHES)
			die("the push was refused, and the rows stay on the local branch %s: %s",
			    branch->name, why);
		last = theirs;
		if (*theirs)
			take_in(branch, theirs);
	}
}
