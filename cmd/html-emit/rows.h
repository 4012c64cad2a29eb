/* A report's rows as a table with a column for each field. */
#pragma once

#include "cmd/html-emit/listing.h"
#include "common/report/field.h"

/* The report's fields that have text in these rows. */
struct fields used_fields(const struct report *report, struct entry_run rows);

/* Adds a section. The listing needs no `class` or `total`. */
void rows_add(struct buf *to, const struct report *report, const struct fields *fields,
	      struct entry_run rows, struct listing listing);

/* Adds a log, or another text of several lines. */
void add_preformatted(struct buf *to, struct view text);
