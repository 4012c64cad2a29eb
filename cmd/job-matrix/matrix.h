#pragma once

#include "cmd/job-matrix/suite.h"

/* The benchmarks are dealt out like cards among `count` shards. `index` starts at 1. */
struct shard {
	uint64_t index, count;
};

/* Writes one shard's jobs. Dies before the first if the suite is too large or lacks a command. */
void matrix_write(struct suite *suite, struct shard shard);
