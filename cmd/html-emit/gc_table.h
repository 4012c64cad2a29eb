/* The table of all GCs. Its data is also what the charts are drawn from. */
#pragma once

#include "cmd/html-emit/gcs.h"
#include "common/report/report.h"

/* Adds a section for the rows that passed, `shown` of them at first, and the page's scripts. */
void gc_table_add(struct buf *to, const struct report *report, const struct gcs *gcs,
		  struct entry_run rows, size_t shown);
