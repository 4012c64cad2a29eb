/*
 * Finding commits in the repository of the current folder. A shallow clone fetches what it lacks
 * from `origin`, without moving a branch. Each result is a full hash, as GIT_ASK gives it.
 */
#pragma once

#include "common/git/snapshot.h"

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
