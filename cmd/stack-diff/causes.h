/* Finds the functions that explain how the sides differ. stack-diff(1) gives the definition. */
#pragma once

#include "cmd/stack-diff/sides.h"

struct cause {
	uint32_t name;
	uint32_t callee; /* if only its calls to this changed; its own name for its own code; or
			    HIDDEN */
	struct change change;
	stack_list stacks; /* the stacks that it explains; the caller frees the list */
};

/* Finds the strongest cause among the `open` stacks, and removes its own. False if there is none.
 */
bool take_cause(const struct sides *sides, stack_list *open, struct cause *cause);
