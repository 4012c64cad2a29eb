/* A report's rows as a table that the reader can sort and filter. */
#pragma once

#include "common/report/report.h"

/* Adds a section with the first `most` of the rows. */
void rows_add(struct buf *to, const struct report *report, const char *heading,
	      struct entry_run rows, size_t most);
