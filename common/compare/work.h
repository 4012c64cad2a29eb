/* Whether a candidate that is far faster than its base shows that it did the base's work. */
#pragma once

#include "common/compare/metric.h"

/* What a run shows: one of these, or else a digest of its output. */
enum { WORK_NOT_SHOWN, WORK_SHOWN };

/* Places in a header, or NOT_FOUND. */
struct work_columns {
	size_t command, output, errors, expect;
};

struct work_columns work_find(const struct header *header);

/* For a row that passed. One that is not the launcher's is taken at its word. */
uint32_t work_of_row(const struct work_columns *at, const struct view *cells);

static inline bool work_is_shown(uint32_t base, uint32_t cand)
{
	return cand == WORK_SHOWN || (cand != WORK_NOT_SHOWN && cand == base);
}

/* For a candidate that has not shown its work: makes too good an improvement `suspect`. */
void work_doubt(struct judgement *judgement, const struct metric *metric);
