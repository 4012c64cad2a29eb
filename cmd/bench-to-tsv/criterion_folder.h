/* A folder such as target/criterion. */
#pragma once

#include "cmd/bench-to-tsv/reader.h"

/* Reads the latest samples of each benchmark below it. Dies if it has none. */
void read_criterion_folder(struct reader *reader, const char *folder);
