#pragma once

#include "cmd/heap-filter/snapshot.h"

/* The paths from a root to objects of that type. The snapshot needs its graph. */
stack_map find_roots(struct snapshot *snapshot, struct view type);
