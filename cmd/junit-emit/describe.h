/* Putting a result row into words: a test case's name, its message and its failure text. */
#pragma once

#include "cmd/junit-emit/report.h"

/* Dies if these are not result rows. The reader must outlive the describer. */
struct describer *describer_for(const struct tsv_reader *in);

/* The reader's current row. Good until the next call. */
struct description describe_row(struct describer *describer);

void describer_free(struct describer *describer);
