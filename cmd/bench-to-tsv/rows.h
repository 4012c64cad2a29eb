/* The results as result rows. */
#pragma once

#include "cmd/bench-to-tsv/results.h"

/* Writes a row for each sample, and one for each benchmark that failed or was skipped. */
void write_rows(const struct results *results, struct tally *tally);
