/* What runs when: the rounds, and the batches of jobs in each. */
#pragma once

#include "cmd/job-gate/results.h"

struct schedule {
	const char *script; /* NULL for the default */
	uint64_t warmup, max_rounds;
	double budget; /* 0 is no limit */
	bool shares_core, is_quieter, fails_fast;
	struct failing failing;
};

/* Runs rounds until no case is open. Returns why it stopped before the last round, or NULL. */
const char *schedule_run(const struct schedule *schedule, struct results *results);
