/* What --trace means: how a traced job is started and watched, and the files that it leaves. */
#pragma once

#include "cmd/launch-with-timeout/profilers.h"
#include "cmd/launch-with-timeout/workers.h"
#include "common/dotnet/presets.h"

#define PROFILER_WORDS "auto eventpipe jfr v8 pprof py-spy go dwarf callgrind"
#define TRACE_WORDS PRESET_WORDS " " PROFILER_WORDS " perf none"

enum tracer { TRACER_NONE, TRACER_EVENTPIPE, TRACER_PERF, TRACER_PROFILER };

/* A plan starts zeroed, and ends with buf_free(&plan.providers). */
struct trace_plan {
	enum tracer tracer;
	struct buf providers;            /* as DOTNET_EventPipeConfig wants them */
	const struct profiler *profiler; /* NULL for `auto` */
	enum subject subject;
	unsigned hertz;
};

/* Reads a comma-separated list of presets and providers, or a profiler. Dies on a bad one. */
void trace_parse(struct trace_plan *plan, struct view list);

/* The trace of one run. It starts zeroed but for `plan` and `profiler`, and ends with trace_free.
 */
struct trace {
	const struct trace_plan *plan;
	const struct profiler *profiler; /* NULL until `auto` has chosen */
	struct recording recording;
	struct workers workers;
	bool has_perf;
	struct buf perf_trouble; /* why `auto` could not use it */
	struct buf remark;       /* what `auto` chose; if there is no file, why not */
	struct buf file;         /* if there is just one */
	size_t count;
};

/* Sets the job's variables, and may put a profiler in front of its words. */
void trace_prepare(struct trace *trace, const char *folder, struct environment *env,
		   word_list *words);

/* Whether the job must stop before exec, for trace_attach. */
bool trace_attaches(const struct trace *trace);
void trace_attach(struct trace *trace, struct tree *tree);

/* As tree_await_leader. */
enum ending trace_await(struct trace *trace, struct tree *tree, double timeout);

/*
 * For a job whose processes have ended. True if `auto` chose a profiler that was not running: then
 * run the job again with this trace.
 */
bool trace_finish(struct trace *trace, struct tree *tree, const char *folder);

void trace_free(struct trace *trace);
