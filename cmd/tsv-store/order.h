/* Putting stored files in git's order of their commits. */
#pragma once

#include "cmd/tsv-store/branch.h"

/*
 * Sorts the files of the history that leads to `tip`, oldest first. The others are dropped, and
 * named in a warning unless `is_quiet`. A shallow clone fetches the commits that this takes.
 */
void order_files(file_list *files, const char *tip, bool is_quiet);
