/* Which of the values of --by is the base. */
#pragma once

#include "cmd/tsv-diff/table.h"

/* The variant called `wanted`, or else base or baseline. Dies unless there is a candidate too. */
size_t find_base(const struct table *table, const char *wanted);
