/* Running git. It runs no hook, asks nothing, and never outlives us. */
#pragma once

#include "common/base/buf.h"

/* Where and how. It starts zeroed, which is the repository of the current folder. */
struct git {
	const char *folder;   /* to run in */
	const char *tree;     /* in place of the repository's working tree */
	const char *index;    /* in place of its index; an absolute path */
	struct view input;    /* for the next run only */
	struct buf out, said; /* of the last run, without the last line end; `said` is its stderr */
};

/* Whether it succeeds. */
#define GIT_TRY(git, ...) git_try(git, (const char *[]){ __VA_ARGS__, NULL })
bool git_try(struct git *git, const char *const words[]);

/* A copy of its output, or NULL if it fails. It need not be freed, nor need a struct git. */
#define GIT_ASK(git, ...) git_ask(git, (const char *[]){ __VA_ARGS__, NULL })
char *git_ask(struct git *git, const char *const words[]);

/* The same, but it dies with git's message if it fails. */
#define GIT(git, ...) git_run(git, (const char *[]){ __VA_ARGS__, NULL })
char *git_run(struct git *git, const char *const words[]) __attribute__((returns_nonnull));

/* The path of an index that does not exist yet; and the end of that index. */
char *temporary_index(void);
void temporary_index_remove(char *index);

/* A commit of that tree, with our identity and a fixed date: the same input gives the same hash. */
char *git_commit_tree(struct git *git, const char *tree, const char *parent, const char *subject);

/* Absolute paths, but for `prefix`: the current folder within `top`, empty or ending in a slash. */
struct repository {
	const char *top, *prefix;
	const char *own, *common; /* the git folders of this working tree, and of all of them */
};

/* That of the current folder; NULL if it is in no working tree. */
const struct repository *repository_find(void);

/* The same, but dies with git's reason. */
const struct repository *repository_require(void);

/*
 * Makes and locks the folder for a command's files, and returns its absolute path. Unless one is
 * `chosen`, it is perfpipe/NAME in git's own folder, or else in the user's cache. The blank-
 * separated `files` of an earlier run are removed. Under --dry-run nothing is touched.
 */
const char *report_folder(const char *chosen, const char *name, const char *files);

/* The path of a file in that folder. */
const char *in_out(const char *name);

/* Moves up to the nearest folder of the repository that has perfpipe.yaml. Returns that name, or
 * NULL.
 */
const char *enter_suite_folder(void);
