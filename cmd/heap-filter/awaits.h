#pragma once

#include "cmd/heap-filter/snapshot.h"

/* The chains of async methods, from the outermost to the type that the innermost one awaits. */
stack_map find_awaits(const struct snapshot *snapshot);
