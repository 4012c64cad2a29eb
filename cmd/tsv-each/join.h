/* Joining the scripts' outputs. The header depends on the last of them, so rows wait on disk. */
#pragma once

#include "cmd/tsv-each/run.h"
#include "common/stream/result.h"

/* `input` must outlive the join. */
struct join *join_start(const struct header *input);

/* Takes the rows of a run that has ended, or that never started. */
void join_add(struct join *join, struct run *run);

/* Writes the header and every row, and frees the join. */
void join_write(struct join *join, struct tally *tally);
