/* Putting a result row into words: a test case's name, its message and its failure text. */
#pragma once

#include "cmd/junit-emit/suite.h"

/* Dies if the rows have no `status`. The reader must outlive the describer. */
struct describer *describer_for(const struct tsv_reader *in);

/* The reader's current row. Good until the next call. */
struct description describe_row(struct describer *describer);
