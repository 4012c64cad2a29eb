/* A function that only one side has may be new or gone. Or it was renamed, inlined or split off. */
#pragma once

#include "cmd/stack-diff/sides.h"

/* Sets `renamed` for the functions whose weight has only moved. Returns whether there are any. */
bool follow_moves(struct sides *sides);
