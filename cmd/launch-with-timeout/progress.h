/* What people see on stderr while the jobs run. */
#pragma once

#include "cmd/launch-with-timeout/outcome.h"

/* Adds a job's line, less its count. A bad job also gets its output, and a command to replay it. */
void progress_describe(struct buf *to, const struct run *run, const struct outcome *outcome);

/* Prints such a description. `total` counts the jobs read so far, and is final once all are. */
void progress_print(struct view description, uint64_t done, uint64_t total, bool is_final);

void progress_print_summary(const struct tally *tally, double seconds);
