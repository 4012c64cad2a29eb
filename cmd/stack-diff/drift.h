/* A machine runs faster at one time than at another, which scales all of a profile alike. */
#pragma once

#include "cmd/stack-diff/blame.h"
#include "cmd/stack-diff/sides.h"

/* Sets `tests` and, if the weights are times, `scale`, `drift` and `drift_error`. */
void measure_drift(struct sides *sides, bool is_timed);

/*
 * A harness may fit as many operations as it can into a fixed time, which scales each benchmark
 * apart. This brings the weights of `profile`, which `sides` has, to the base's number of
 * operations, and returns whether any changed.
 */
bool weigh_by_operation(struct sides *sides, struct profile *profile,
			const struct trimmed *trimmed);
