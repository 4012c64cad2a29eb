/* What the options ask for. */
#pragma once

#include <math.h>

#include "common/io/cli.h"

#define PURPOSE_NAMES "gc jit cpu spans counters heap roots waits"

/* The step that --only prepares for, in the order of PURPOSE_NAMES. */
enum purpose {
	FOR_ANYTHING = -1,
	FOR_GC,
	FOR_JIT,
	FOR_CPU,
	FOR_SPANS,
	FOR_COUNTERS,
	FOR_HEAP,
	FOR_ROOTS,
	FOR_WAITS
};

struct settings {
	struct pattern *provider, *event; /* or NULL */
	double from_ms, to_ms;
	int only; /* an enum purpose */
	struct cli_words fields;
	bool stacks, count, partial, no_marks, progress;
};

static inline struct settings default_settings(void)
{
	return (struct settings){ .from_ms = -HUGE_VAL, .to_ms = HUGE_VAL, .only = FOR_ANYTHING };
}
