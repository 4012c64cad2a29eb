/* Turning a job's paths from the user's working tree, or from another checkout, to `tree`. */
#pragma once

#include "common/git/git.h"

/* The job's `cwd` from the top of the repository: empty, or with a slash first. Dies if it is
 * outside. */
char *place_in_repository(const struct repository *repository, struct view cwd);

/* Adds a script with its absolute paths turned, if the checkout has what they name. */
void add_turned_script(struct buf *to, const struct repository *repository, struct view script,
		       const char *tree);
