/* Reads what SCRIPT wrote into the samples of a round. What is wrong with it becomes `error` rows.
 */
#pragma once

#include "cmd/job-gate/results.h"

/* What SCRIPT was asked to run. */
struct batch {
	const size_t *jobs;
	size_t count;
	uint64_t round;
	bool is_warmup;
};

/* Closes the input. */
void answer_take(struct results *results, struct batch batch, struct input *input, int wait_status);
