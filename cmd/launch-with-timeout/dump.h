/* What each process of a job that timed out was doing, asked in the way that its runtime wants. */
#pragma once

#include "common/proc/tree.h"

/* Each request gets --dump-timeout. Reports stay in `folder`, unless that is NULL. */
void dump_processes(struct buf *to, struct tree *tree, const char *folder);
