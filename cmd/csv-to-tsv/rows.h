#pragma once

#include "common/io/csv_reader.h"
#include "common/pipe/header.h"

/* Writes the rest of a file, which has the columns `own`, to standard output under `all`. */
void convert_rows(struct csv_reader *csv, const struct header *own, const struct header *all,
		  bool decimal_comma);
