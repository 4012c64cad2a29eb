#pragma once

#include "cmd/heap-filter/snapshot.h"

/* Writes a row for each path from a root to objects of that type. The snapshot needs its graph. */
void write_roots(struct snapshot *snapshot, struct view type);
