/* Finds cases that were pooled because the column that names them, such as a size, is a number. */
#pragma once

#include "cmd/tsv-diff/pairs.h"

/* If the pair looks pooled, adds the note for an `unchecked` row and returns true. */
bool describe_pooling(struct buf *to, const struct sample_table *table, const struct pair *pair);
