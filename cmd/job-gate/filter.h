/* Has a harness run only its undecided benchmarks, through its own filter. */
#pragma once

#include "cmd/job-gate/results.h"

/*
 * Sets which of the case's benchmarks rest in the next round, and the commands that leave them out.
 * Returns whether any does. Unless `may_rest`, it undoes that.
 */
bool filter_case(struct results *results, size_t case_number, bool may_rest);
