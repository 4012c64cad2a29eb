/* The chart of a comparison: each change, with its interval, against the threshold. */
#pragma once

#include "common/report/report.h"

/* Adds a section for a sorted comparison, unless it has no rows. */
void changes_add(struct buf *to, const struct report *report);
