/* What the words of --trace ask a .NET runtime to record. */
#pragma once

#include "common/base/buf.h"
#include "common/base/intern.h"

#define PRESET_WORDS                                                                              \
	"gc gc-verbose cpu waits jit startup exceptions contention requests counters threadpool " \
	"heap"

/* How often counters and meters report. */
#define COUNTER_INTERVAL_S 1

struct trace_provider {
	struct view name;
	uint64_t keywords, level;
	struct view arguments; /* KEY=VALUE;... */
};

/* It starts zeroed, but for is_for_socket, and borrows the text that it is given. */
struct trace_config {
	bool is_for_socket; /* and not for DOTNET_EventPipeConfig */
	MAP(struct trace_provider) providers;
	struct buf meter_arguments, filters;
	bool wants_stacks; /* and so the rundown, which names their frames */
	bool has_counters;
	bool has_snapshot;
};

/* Adds a preset, or PROVIDER[:KEYWORDS[:LEVEL[:ARGUMENTS]]]. False if the word is neither. */
bool trace_config_add(struct trace_config *config, struct view word);

/* Adds the instruments of these Meters. Call it once. */
void trace_config_add_meters(struct trace_config *config, char *const *names, size_t count);

/* Adds the providers as DOTNET_EventPipeConfig wants them. */
void trace_config_write(struct buf *to, const struct trace_config *config);

void trace_config_free(struct trace_config *config);
