/* The columns of a summary: the main ones, and with `all` the others after them. */
#pragma once

#include "cmd/gc-summary/totals.h"
#include "common/pipe/tsv_writer.h"

void add_metric_names(struct header *header, bool all);

/* The columns of the gcs stream that they are made from. */
struct header measures_needed(bool all);

/* Reorders each kind's pauses. */
void put_metrics(struct tsv_writer *out, struct totals *totals, const struct tsv_reader *in,
		 bool all);
