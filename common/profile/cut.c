#include "common/profile/cut.h"

#include <inttypes.h>

#include "common/base/fail.h"

void warn_of_cut_stacks(struct deepest deepest, size_t limit, const char *source)
{
	if (deepest.depth != limit)
		return;
	warning("%s: %" PRIu64 " stack%s %zu frames, the most that %s; outer callers are "
		"probably missing, and their totals too low",
		source, deepest.samples, deepest.samples == 1 ? " has" : "s have", deepest.depth,
		deepest.depth == DOTNET_MAX_DEPTH
			? ".NET records"
			: "perf records unless kernel.perf_event_max_stack is raised");
}
