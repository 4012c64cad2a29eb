#pragma once

#include "cmd/heap-filter/snapshot.h"

/* Writes a result row for each hang and each leak that two snapshots of a process show. */
void write_hangs_and_leaks(struct snapshot *before, struct snapshot *after);
