/* Recorders keep only the innermost frames of a deep stack, and do not say when they drop any. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* EventPipe's EP_MAX_STACK_DEPTH, and the default of kernel.perf_event_max_stack. */
enum { DOTNET_MAX_DEPTH = 100, PERF_MAX_DEPTH = 127 };

/* It starts zeroed. */
struct deepest {
	size_t depth;
	uint64_t samples; /* that have it */
};

static inline void deepest_add(struct deepest *deepest, size_t depth, uint64_t samples)
{
	if (depth > deepest->depth)
		*deepest = (struct deepest){ depth, 0 };
	if (depth == deepest->depth)
		deepest->samples += samples;
}

/* Warns if the deepest stacks end just at the recorder's limit, which is one of those above. */
void warn_of_cut_stacks(struct deepest deepest, size_t limit, const char *source);
