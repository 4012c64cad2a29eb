/* A machine runs faster at one time than at another, which scales all of a profile alike. */
#pragma once

#include "cmd/stack-diff/study.h"

/* Sets the study's `tests` and, if the weights are times, its `scale`, `drift` and `drift_error`.
 */
void measure_drift(struct study *study, bool is_timed);
