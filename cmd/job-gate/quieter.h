/*
 * --quieter, for a case whose sides are one thread each. Its wall time is the sum of its CPU time,
 * its sleep and its wait for a core. The last is only noise, and is left out. While both sides are
 * seen not to sleep, so is the second, in which the launcher's own delays lie. Sides that hardly
 * sleep run at once on one core, where they meet the same noise.
 *
 * Where other threads do a part of the work, as a JIT's or a GC's do, only the wait is left out.
 */
#pragma once

#include "cmd/job-gate/results.h"

/* Of one case. It starts zeroed. */
struct quieter {
	bool shares_core;   /* in the next round */
	size_t long_sleeps; /* the rounds on a shared core that had one */
	bool cannot_share;
	size_t rounds, without_queue, by_cpu; /* all, and those with each measure */
	struct sleeps *sides;
};

/* After a round that counts, and before it ends: changes its samples of wall_s, and their rows. */
void quieter_measure(struct quieter *quieter, struct results *results, size_t case_number);
