/* What --trace means: the variables that a traced job gets, and the file that it should leave. */
#pragma once

#include "cmd/launch-with-timeout/environment.h"
#include "common/dotnet/presets.h"

#define TRACE_WORDS PRESET_WORDS " perf none"
#define PERF_DATA_NAME "perf.data"

enum tracer { TRACER_NONE, TRACER_EVENTPIPE, TRACER_PERF };

/* A plan starts zeroed, and ends with buf_free(&plan.providers). */
struct trace_plan {
	enum tracer tracer;
	struct buf providers; /* as DOTNET_EventPipeConfig wants them */
};

/* Reads a comma-separated list of presets and providers. Dies on a bad one. */
void trace_parse(struct trace_plan *plan, struct view list);

/* `folder` is absolute, since the job may change its own. */
void trace_set_variables(const struct trace_plan *plan, const char *folder,
			 struct environment *env);

/* Counts the traces in the folder. If there is just one, adds its path. */
size_t trace_find(const struct trace_plan *plan, const char *folder, struct buf *path);
