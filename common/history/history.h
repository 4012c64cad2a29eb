/* Stored results as a history, and the rows that tell of its changes. */
#pragma once

#include "common/history/series.h"

/* Reads and judges every row, and closes the reader. The options must outlive the history. */
struct history history_read(struct tsv_reader *in, const struct history_options *options);

/* Writes the findings in order, as the rows of tsv-changes(1). */
void history_write(const struct history *history, struct output *to, struct tally *tally);
