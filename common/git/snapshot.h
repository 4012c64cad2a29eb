/* Working trees, and commits that stand for them. */
#pragma once

#include "common/git/git.h"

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
