/* Judges the causes and the rest of the profile, and writes their comparison rows. */
#pragma once

#include "cmd/stack-diff/sides.h"
#include "common/compare/comparison.h"

void write_rows(const struct sides *sides, const struct metric *metric,
		struct comparison_writer *writer);

/* What follows the comparison's own columns. */
#define MORE_COLUMNS "rank caller whole_pct"
