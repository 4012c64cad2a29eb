/* Rows of a report as a Markdown table. */
#pragma once

#include "common/report/field.h"

enum { MAX_CELL_BYTES = 300 };

/*
 * Adds a table of the fields that have text in these rows, and below it a note that all share.
 * It stops early once `to` is longer than `limit`.
 */
void grid_add(struct buf *to, const struct report *report, const struct fields *fields,
	      struct entry_run rows, size_t limit);
