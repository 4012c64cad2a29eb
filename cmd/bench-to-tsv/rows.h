/* The results as result rows. */
#pragma once

#include "cmd/bench-to-tsv/results.h"

/* Writes a row for each sample, and one for each benchmark that did not pass. */
void write_rows(struct output *output, struct tally *tally);
