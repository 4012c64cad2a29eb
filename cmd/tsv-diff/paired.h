/* --paired: judges the stored rounds again, as job-gate did. */
#pragma once

#include "cmd/tsv-diff/compare.h"

/* As compare. The table must have its `rounds`. */
struct outcome compare_paired(const struct pairs *pairs, struct request request,
			      struct tally *tally);
