/* A machine runs faster at one time than at another, which scales all of a profile alike. */
#pragma once

#include "cmd/stack-diff/sides.h"

/* Sets its `tests` and, if the weights are times, its `scale`, `drift` and `drift_error`.
 */
void measure_drift(struct sides *sides, bool is_timed);
