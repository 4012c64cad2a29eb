#include "cmd/nettrace-to-tsv/selection.h"

#include <math.h>

#include "common/io/pattern.h"

/* What the next steps read; the first line that fits counts. Lists are separated by blanks. */
static const struct need {
	enum purpose purpose;
	enum treatment treatment;
	const char *provider; /* NULL for all */
	const char *events;   /* likewise */
	const char *fields;   /* likewise */
} needs[] = {
	{ FOR_GC, KEEP, RUNTIME_PROVIDER,
	  "GCStart GCEnd GCSuspendEEBegin GCSuspendEEEnd GCRestartEEEnd GCDynamicEvent",
	  "Count Depth Reason Type" },
	{ FOR_GC, KEEP, RUNTIME_PROVIDER, "GCGlobalHeapHistory",
	  "NumHeaps CondemnedGeneration GlobalMechanisms" },
	{ FOR_GC, KEEP, RUNTIME_PROVIDER, "GCPerHeapHistory",
	  "Values SizeBefore FreeListBefore FreeObjBefore SizeAfter FreeListAfter FreeObjAfter" },
	{ FOR_GC, KEEP_AFTER_SUMS, RUNTIME_PROVIDER, "GCHeapStats",
	  "GenerationSize0 GenerationSize1 GenerationSize2 GenerationSize3 GenerationSize4 "
	  "TotalPromotedSize0 TotalPromotedSize1 TotalPromotedSize2 TotalPromotedSize3 "
	  "TotalPromotedSize4 PinnedObjectCount" },
	{ FOR_GC, SUM_TICKS, RUNTIME_PROVIDER, "GCAllocationTick", NULL },
	{ FOR_GC, KEEP_ONE, RUNTIME_PROVIDER,
	  "GCCreateSegment GCFreeSegment GCRestartEEBegin GCCreateConcurrentThread "
	  "GCTerminateConcurrentThread GCFinalizersBegin GCFinalizersEnd FinalizeObject "
	  "PinObjectAtGCTime GCTriggered IncreaseMemoryPressure DecreaseMemoryPressure "
	  "GCMarkWithType GCJoin GCLOHCompact GCFitBucketInfo",
	  NULL },

	{ FOR_JIT, KEEP, RUNTIME_PROVIDER, "MethodJittingStarted MethodLoadVerbose", NULL },

	{ FOR_CPU, KEEP, SAMPLER_PROVIDER, NULL, NULL },
	{ FOR_CPU, KEEP, EVENTPIPE_PROVIDER, "ProcessInfo", NULL },
	{ FOR_CPU, KEEP, RUNTIME_PROVIDER,
	  "GCAllocationTick AllocationSampled ExceptionThrown ContentionStart ContentionStop "
	  "MethodLoadVerbose MethodUnloadVerbose ModuleLoad ModuleUnload WaitHandleWaitStart "
	  "WaitHandleWaitStop",
	  NULL },
	{ FOR_CPU, KEEP, TASKS_PROVIDER, "TaskWaitBegin TaskWaitEnd", NULL },
	{ FOR_CPU, KEEP, POOL_PROVIDER, "ThreadPoolEnqueueWork ThreadPoolDequeueWork", NULL },
	{ FOR_CPU, KEEP, RUNDOWN_PROVIDER,
	  "MethodDCStartVerbose MethodDCEndVerbose ModuleDCStart ModuleDCEnd", NULL },
	{ FOR_CPU, KEEP, UNIVERSAL_SYSTEM_PROVIDER, NULL, NULL },
	{ FOR_CPU, KEEP, UNIVERSAL_EVENTS_PROVIDER, NULL, NULL },

	{ FOR_SPANS, KEEP, RUNTIME_PROVIDER, "GCSuspendEEBegin GCRestartEEEnd", "Reason" },
	{ FOR_SPANS, DROP, RUNTIME_PROVIDER, NULL, NULL },
	{ FOR_SPANS, DROP, RUNDOWN_PROVIDER, NULL, NULL },
	{ FOR_SPANS, DROP, SAMPLER_PROVIDER, NULL, NULL },
	{ FOR_SPANS, KEEP, NULL, NULL, NULL },

	{ FOR_WAITS, DROP, RUNTIME_PROVIDER,
	  "GCSuspendEEEnd GCRestartEEBegin GCJoin GCMarkWithType GCPerHeapHistory "
	  "ExceptionCatchStart ExceptionCatchStop ExceptionThrownStop",
	  NULL },
	{ FOR_WAITS, KEEP, RUNDOWN_PROVIDER,
	  "MethodDCStartVerbose MethodDCEndVerbose ModuleDCStart ModuleDCEnd", NULL },
	{ FOR_WAITS, DROP, RUNDOWN_PROVIDER, NULL, NULL },
	{ FOR_WAITS, KEEP, NULL, NULL, NULL },

	{ FOR_COUNTERS, KEEP, RUNTIME_PROVIDER, "ThreadPoolWorkerThreadAdjustmentAdjustment",
	  NULL },
	{ FOR_COUNTERS, KEEP, METRICS_PROVIDER, NULL, NULL },
	{ FOR_COUNTERS, KEEP, NULL, "EventCounters", NULL },

	{ FOR_HEAP, KEEP, RUNTIME_PROVIDER, "BulkType GCStart GCEnd",
	  "Values TypeID Name Depth Reason Type" },
	{ FOR_HEAP, SUM_NODES, RUNTIME_PROVIDER, "GCBulkNode", NULL },

	{ FOR_ROOTS, KEEP, RUNTIME_PROVIDER,
	  "BulkType GCBulkNode GCStart GCEnd GCBulkEdge GCBulkRootEdge GCBulkRootStaticVar "
	  "GCBulkRootConditionalWeakTableElementEdge",
	  "Index Values Address Size TypeID EdgeCount Name Value RootedNodeAddress GCRootKind "
	  "GCRootFlag ObjectID FieldName GCKeyNodeID GCValueNodeID Depth Reason Type" },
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

/* NULL if the kind is not wanted. */
static const struct need *find_need(const struct settings *settings, const struct event_kind *kind)
{
	static const struct need whole = { .treatment = KEEP };

	if (settings->provider && !pattern_matches(settings->provider, kind->provider))
		return NULL;
	if (settings->event && !pattern_matches(settings->event, kind->name))
		return NULL;
	if (settings->only == FOR_ANYTHING)
		return &whole;
	for (const struct need *need = needs; need < needs + LENGTH_OF(needs); need++)
		if (need->purpose == settings->only &&
		    (!need->provider || view_is(kind->provider, need->provider)) &&
		    (!need->events || view_is_one_of(kind->name, need->events)))
			return need;
	return NULL;
}

void selection_define(struct selection *selection, struct event_kind *kind)
{
	const struct need *need = find_need(selection->settings, kind);
	struct layout *layout = &kind->layout;

	ARRAY_PUSH(selection->choices,
		   (struct choice){ .treatment = need ? need->treatment : DROP });
	if (need && need->fields && layout->object && selection->settings->fields.len == 0)
		layout->object = object_trimmed(&selection->layouts, layout->object, need->fields);
}
