/* Reads what SCRIPT wrote into the ledger. Whatever is wrong with it becomes `error` rows. */
#pragma once

#include "cmd/job-gate/ledger.h"

/* What SCRIPT was asked to run. */
struct batch {
	const size_t *groups; /* ascending */
	size_t count;
	uint64_t round;
	bool is_warmup;
};

/* Closes the input. */
void answer_take(struct ledger *ledger, struct batch batch, struct input *input, int wait_status);
