/* Judges the causes and the rest of the profile, and writes their comparison rows. */
#pragma once

#include "cmd/stack-diff/blame.h"
#include "cmd/stack-diff/sides.h"
#include "common/compare/comparison.h"

struct row_options {
	const struct trimmed *trimmed;
	const struct owners *owners;
	bool is_by_operation;
	uint64_t looks; /* how often the same question is asked, each time with more runs */
};

void write_rows(const struct sides *sides, const struct metric *metric,
		const struct row_options *options, struct comparison_writer *writer);

/* What follows the comparison's own columns. */
#define MORE_COLUMNS "rank caller whole_pct source beneath"
