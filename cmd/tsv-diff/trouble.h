/* The ways in which a table can hold no comparison, each told with its likely cause. */
#pragma once

#include "cmd/tsv-diff/samples.h"

/* The variant called `wanted`, or else base or baseline. Dies unless there is a candidate too. */
size_t find_base(const struct sample_table *table, const char *wanted);

_Noreturn void die_of_nothing_compared(const struct sample_table *table, bool any_case_shared);
