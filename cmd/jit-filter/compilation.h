/* Pairs each MethodJittingStarted with the load event of the code that it led to. */
#pragma once

#include "common/dotnet/events.h"

struct compilation {
	uint64_t pid, tid, method_id;
	uint64_t il_bytes;
	double start_ms;
};

/* Compilations nest and overlap, and one that fails never ends, so the oldest give way. */
enum { MAX_UNDER_WAY = 1024 };

/* It starts zeroed. */
struct under_way {
	struct compilation at[MAX_UNDER_WAY]; /* oldest first */
	size_t len;
};

void begin_compilation(struct under_way *under_way, struct events *in);

/* The compilation that a load event ends. Its start_ms is NAN if the trace lacks its start. */
struct compilation end_compilation(struct under_way *under_way, struct events *in);
