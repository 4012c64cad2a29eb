/* The providers and events that several programs know. The ids are those of ClrEtwAll.man. */
#pragma once

#define RUNTIME_PROVIDER "Microsoft-Windows-DotNETRuntime"
#define RUNDOWN_PROVIDER "Microsoft-Windows-DotNETRuntimeRundown"
#define SAMPLER_PROVIDER "Microsoft-DotNETCore-SampleProfiler"
#define EVENTPIPE_PROVIDER "Microsoft-DotNETCore-EventPipe"

/* The EventSources of the libraries. */
#define COUNTERS_PROVIDER "System.Runtime"
#define METRICS_PROVIDER "System.Diagnostics.Metrics"
#define TASKS_PROVIDER "System.Threading.Tasks.TplEventSource"
#define POOL_PROVIDER "System.Diagnostics.Eventing.FrameworkEventSource"
#define HTTP_PROVIDER "System.Net.Http"
#define HOSTING_PROVIDER "Microsoft.AspNetCore.Hosting"
#define LOG_PROVIDER "Microsoft-Extensions-Logging"
#define NPGSQL_PROVIDER "Npgsql.Sql"

/* It turns chosen properties of the objects that libraries give a DiagnosticSource into events. */
#define BRIDGE_PROVIDER "Microsoft-Diagnostics-DiagnosticSource"

/* Those of dotnet-trace collect-linux. */
#define UNIVERSAL_PREFIX "Universal."
#define UNIVERSAL_SYSTEM_PROVIDER UNIVERSAL_PREFIX "System"
#define UNIVERSAL_EVENTS_PROVIDER UNIVERSAL_PREFIX "Events"

/* That of the marks which nettrace-to-tsv puts among a trace's events. */
#define OWN_PROVIDER "perfpipe"
#define MARK_START "TraceStart"
#define MARK_LOSS "EventsLost"
#define MARK_END "TraceEnd"

enum runtime_event {
	GC_START = 1,
	GC_END = 2,
	GC_RESTART_END = 3,
	GC_HEAP_STATS = 4,
	GC_SUSPEND_END = 8,
	GC_SUSPEND_BEGIN = 9,
	GC_ALLOCATION_TICK = 10,
	GC_FINALIZERS_BEGIN = 14,
	BULK_TYPE = 15,
	GC_BULK_ROOT_EDGE = 16,
	GC_BULK_DEPENDENT_EDGE = 17,
	GC_BULK_NODE = 18,
	GC_BULK_EDGE = 19,
	GC_FINALIZE_OBJECT = 29,
	GC_PIN_OBJECT = 33,
	GC_TRIGGERED = 35,
	GC_BULK_ROOT_STATIC = 38,
	GC_DYNAMIC = 39,
	THREAD_POOL_ADJUSTMENT = 55,
	TYPE_LOAD_START = 73,
	TYPE_LOAD_STOP = 74,
	EXCEPTION_THROWN = 80,
	CONTENTION_START = 81,
	CONTENTION_STOP = 91,
	METHOD_LOAD_VERBOSE = 143,
	METHOD_JITTING_STARTED = 145,
	MODULE_LOAD = 152,
	GC_MEMORY_PRESSURE = 200,
	GC_PER_HEAP_HISTORY = 204,
	GC_GLOBAL_HISTORY = 205,
	ASSEMBLY_LOAD_START = 290,
	ASSEMBLY_LOAD_STOP = 291,
	BLOCKING_WAIT_START = 301,
	BLOCKING_WAIT_STOP = 302,
	ALLOCATION_SAMPLED = 303,
};

enum { THREAD_SAMPLE = 0 }; /* of SAMPLER_PROVIDER */

/* The reasons of GC_SUSPEND_BEGIN that are the GC's. The sampler gives 0. */
enum { SUSPEND_FOR_GC = 1, SUSPEND_FOR_GC_PREP = 6 };
