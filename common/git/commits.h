/*
 * Finding commits in the repository of the current folder. A shallow clone fetches what it lacks
 * from `origin`, without moving a branch. Each result is a full hash, which the caller frees.
 */
#pragma once

#include "common/git/git.h"

/* The REF that stands for the working tree. */
#define WORKING_TREE "."

/* The first words of a fetch that brings objects and changes no ref. */
#define FETCH                                                                                \
	"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", \
		"--refmap="

/* Dies if there is no such commit. WORKING_TREE gives what snapshot gives. */
char *commit_of(const char *ref);

/* The same, but NULL. */
char *commit_find(const char *ref);

/* The newest common ancestor, after which both histories are whole; NULL if they have none. */
char *common_ancestor(const char *one, const char *other);

/*
 * Fetches more history below the commits of `range` that have no parents, which in a shallow clone
 * is where it was cut. Each call fetches more; `*commits` starts at 0. False once there is no more,
 * or it cannot be had.
 */
bool deepen(const char *range, unsigned *commits);

/* The first line of its message. */
char *commit_subject(const char *commit);

/*
 * What the working tree at `top` holds, but for ignored files: HEAD if that is the same, or else a
 * commit on HEAD that no ref names. Only objects are written, as by `git stash create`.
 */
char *snapshot(const char *top);

/* Whether snapshot made the commit. */
bool is_snapshot(const char *commit);

struct submodule {
	const char *path, *commit;
};

/* Those in git's index. Their strings are never freed. */
typedef ARRAY(struct submodule) submodule_list;
submodule_list list_submodules(struct git *git);

/* Whether a working tree starts at that path. */
bool is_working_tree(const char *path);
