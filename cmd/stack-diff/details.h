/* Where a cause is called from, where it is in the sources, and what changed beneath it. */
#pragma once

#include "cmd/stack-diff/blame.h"
#include "cmd/stack-diff/causes.h"

/* The caller under which the cause weighs most, or HIDDEN. If it has no main one, `others` is set.
 */
uint32_t find_caller(const struct sides *sides, const struct cause *cause, size_t *others);

/* The FILE:LINE of the function that changed most, or an empty view. It lasts as the profile does.
 */
struct view find_source(const struct sides *sides, const struct cause *cause,
			const struct owners *owners);

/* Adds "malloc and free", if most of the change is in what is not the user's code. */
void add_beneath(struct buf *to, const struct sides *sides, const struct cause *cause,
		 const struct trimmed *trimmed);

/* Whether most of the cause's stacks are in the user's code. */
bool is_users(const struct sides *sides, const struct cause *cause, const struct trimmed *trimmed);
