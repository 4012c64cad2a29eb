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
	bool has_our_folder; /* for its logs and traces, which will be gone */
	bool discards_output;
	bool is_filtered; /* see filter_case */
};

/* Closes the input. */
void answer_take(struct results *results, struct batch batch, struct input *input, int wait_status);

/* In place of an answer, for a batch that was stopped after far more than the `usual` seconds. */
void answer_hang(struct results *results, struct batch batch, double seconds, double usual);
