/* The files of a commit, in a folder of their own. The user's repository is only read. */
#pragma once

#include "common/git/commits.h"

/* The tree of `commit`, with the paths on the lines of `pins` as they are in `source`. */
char *tree_with_pins(const char *commit, struct view pins, const char *source);

/* Makes `folder` a git working tree of `tree`, whose HEAD is `commit` or a child of it. */
void tree_check_out(const struct repository *repository, const char *commit, const char *tree,
		    const char *folder);
