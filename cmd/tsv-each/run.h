/* Running the script for one row, in a supervisor. */
#pragma once

#include "common/proc/tree.h"

/*
 * Returns a file of the script's rows, to be read from its start. If they cannot be used it returns
 * CLOSED, and adds why to `trouble`; or adds nothing, if the program was told to stop.
 */
int run_script(struct tree *tree, const char *script, struct buf *trouble);
