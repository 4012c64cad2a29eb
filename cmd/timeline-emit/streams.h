/* What each kind of table looks like on a timeline. */
#pragma once

#include "cmd/timeline-emit/timeline.h"

/* Adds every row. Dies unless the table holds gcs, spans, methods, counters or samples. */
void add_table(struct timeline *timeline, struct tsv_reader *in);
