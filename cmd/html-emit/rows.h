/* A report's rows as a table that the reader can sort and filter. */
#pragma once

#include "common/report/report.h"

/* Adds a section with the first `most` entries. */
void rows_add(struct buf *to, const struct report *report, const char *heading, size_t most);
