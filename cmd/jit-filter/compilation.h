/* Pairs each MethodJittingStarted with the load event of the code that it led to. */
#pragma once

#include "common/stream/events.h"

struct compilation {
	uint64_t pid, tid, method_id;
	uint64_t il_bytes;
	double start_ms;
};

void begin_compilation(struct events *in);

/* The compilation that a load event ends. Its start_ms is NAN if the trace lacks its start. */
struct compilation end_compilation(struct events *in);
