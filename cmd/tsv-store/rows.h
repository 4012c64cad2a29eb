/* All stored files as one table. */
#pragma once

#include "cmd/tsv-store/branch.h"

/* Writes their rows to standard output. A damaged file gives one `error` row, and a warning. */
void write_rows(struct branch *branch, file_list files);
