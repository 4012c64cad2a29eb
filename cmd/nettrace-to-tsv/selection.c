#include "cmd/nettrace-to-tsv/selection.h"

#include <math.h>

#include "common/io/pattern.h"

/* What gc-filter, jit-filter and stack-symbolize read. */
static const struct need {
	enum purpose purpose;
	enum treatment treatment;
	const char *provider;
	const char *names; /* blank-separated; NULL for every event */
} needs[] = {
	{ FOR_GC, KEEP, RUNTIME_PROVIDER,
	  "GCStart GCEnd GCSuspendEEBegin GCSuspendEEEnd GCRestartEEEnd GCPerHeapHistory "
	  "GCGlobalHeapHistory GCDynamicEvent" },
	{ FOR_GC, SUM_TICKS, RUNTIME_PROVIDER, "GCAllocationTick" },
	{ FOR_GC, KEEP_AFTER_SUMS, RUNTIME_PROVIDER, "GCHeapStats" },
	{ FOR_GC, KEEP_ONE, RUNTIME_PROVIDER,
	  "GCCreateSegment GCFreeSegment GCRestartEEBegin GCCreateConcurrentThread "
	  "GCTerminateConcurrentThread GCFinalizersBegin GCFinalizersEnd FinalizeObject "
	  "PinObjectAtGCTime GCTriggered IncreaseMemoryPressure DecreaseMemoryPressure "
	  "GCMarkWithType GCJoin GCLOHCompact GCFitBucketInfo" },

	{ FOR_JIT, KEEP, RUNTIME_PROVIDER,
	  "MethodJittingStarted MethodLoad MethodLoadVerbose ModuleLoad ModuleUnload" },
	{ FOR_JIT, KEEP, RUNDOWN_PROVIDER, "ModuleDCStart ModuleDCEnd" },

	{ FOR_CPU, KEEP, SAMPLER_PROVIDER, NULL },
	{ FOR_CPU, KEEP, "Microsoft-DotNETCore-EventPipe", "ProcessInfo" },
	{ FOR_CPU, KEEP, RUNTIME_PROVIDER,
	  "GCAllocationTick AllocationSampled ExceptionThrown ContentionStart ContentionStop "
	  "MethodLoadVerbose MethodUnloadVerbose ModuleLoad ModuleUnload" },
	{ FOR_CPU, KEEP, RUNDOWN_PROVIDER,
	  "MethodDCStartVerbose MethodDCEndVerbose ModuleDCStart ModuleDCEnd" },
	{ FOR_CPU, KEEP, "Universal.System", NULL },
	{ FOR_CPU, KEEP, "Universal.Events", NULL },
};

static int64_t nanoseconds_of(double ms)
{
	double ns = ms * 1e6;

	if (fabs(ns) < 0x1p63)
		return llround(ns);
	return ns < 0 ? INT64_MIN : INT64_MAX;
}

struct selection selection_start(const struct settings *settings)
{
	return (struct selection){
		.settings = settings,
		.from_ns = nanoseconds_of(settings->from_ms),
		.to_ns = nanoseconds_of(settings->to_ms),
	};
}

static enum treatment choose(const struct settings *settings, const struct event_kind *kind)
{
	if (settings->provider && !pattern_matches(settings->provider, kind->provider))
		return DROP;
	if (settings->event && !pattern_matches(settings->event, kind->name))
		return DROP;
	if (settings->only == FOR_ANYTHING)
		return KEEP;
	for (const struct need *need = needs; need < needs + LENGTH_OF(needs); need++)
		if (need->purpose == settings->only && view_is(kind->provider, need->provider) &&
		    (!need->names || view_is_one_of(kind->name, need->names)))
			return need->treatment;
	return DROP;
}

void selection_define(struct selection *selection, const struct event_kind *kind)
{
	ARRAY_PUSH(selection->choices,
		   (struct choice){ .treatment = choose(selection->settings, kind) });
}

void selection_free(struct selection *selection)
{
	free(selection->choices.at);
}
