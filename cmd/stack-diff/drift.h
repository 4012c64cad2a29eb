/* A machine runs faster at one time than at another, which scales all of a profile alike. */
#pragma once

#include "cmd/stack-diff/blame.h"
#include "cmd/stack-diff/sides.h"

/* What scales a whole run, beside the code. */
enum scaling {
	BY_NOTHING,
	BY_SPEED,
	BY_HARNESS, /* which may fit as many operations as it can into a fixed time */
};

/* Sets `tests` and, unless nothing scales the runs, `scale`, `drift` and `drift_error`. */
void measure_drift(struct sides *sides, enum scaling scaling, const struct blame *blame);
