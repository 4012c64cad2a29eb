/* Makes stacks of a profile that has only each function's own costs and those of its calls. */
#pragma once

#include "common/profile/import.h"

#define OWN_COST UINT32_MAX

/* What one line of a function spent by itself, or in calls to one function. */
struct cost {
	uint32_t function, callee; /* numbered from 0; OWN_COST if it is no call */
	uint32_t frame;
	uint64_t amount;
};

/*
 * Delivers `sample` for each stack. A function's costs are divided among its callers by what each
 * spent in it, and the own costs of each line add up exactly. The costs are used up.
 */
void deliver_call_graph(struct import *import, struct imported_sample sample, struct cost *costs,
			size_t count, size_t functions);
