/* The file of -details. `side` is for one that holds a single JIT's numbers. */
#pragma once

#include "cmd/superpmi-to-tsv/totals.h"

void read_details(struct csv_reader *csv, struct totals *totals, struct collection *collection,
		  enum side side);
