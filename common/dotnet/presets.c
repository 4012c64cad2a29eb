#include "common/dotnet/presets.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/base/number.h"
#include "common/dotnet/names.h"

enum { ALWAYS = 0, CRITICAL = 1, INFORMATIONAL = 4, VERBOSE = 5 };

/* The runtime provider's keywords, from ClrEtwAll.man. */
enum { GC = 0x1, LOADER = 0x8, JIT = 0x10, CONTENTION = 0x4000, EXCEPTION = 0x8000 };
enum { THREADING = 0x10000, HEAP_SNAPSHOT = 0x1980001 };
#define WAIT_HANDLES UINT64_C(0x40000000000)
#define START_UP UINT64_C(0x8000000004) /* the loads of types and of assemblies */

/* Other providers' keywords. Without the last, the bridge rewrites some events' names. */
enum { TASKS = 0x2, ACTIVITY_IDS = 0x80, POOL_QUEUE = 0x2, LOG_TEXT = 0x4 };
enum { METER_MESSAGES = 0x1, METER_VALUES = 0x2, BRIDGE_EVENTS = 0x802 };

/* EventSource gives these bits to every event. Before .NET 7, no keyword means no event. */
#define PLAIN_EVENTS UINT64_C(0xF00000000000)

#define TEXT_OF(number) #number
#define INTERVAL(key, seconds) key "=" TEXT_OF(seconds)
#define EVENT_COUNTERS INTERVAL("EventCounterIntervalSec", COUNTER_INTERVAL_S)

/*
 * What the start and stop events lack: a request's status and route, an outgoing call's method,
 * and queries. Unlike their successors, these events make the service create no Activity, and so
 * send no new header. spans.c knows each by its first property.
 */
#define FILTERS "FilterAndPayloadSpecs="
#define WEB_EVENT "Microsoft.AspNetCore/Microsoft.AspNetCore."
#define EF_EVENT "Microsoft.EntityFrameworkCore/Microsoft.EntityFrameworkCore.Database.Command."
#define SQL_EVENT "SqlClientDiagnosticListener/Microsoft.Data.SqlClient."
static const char request_details[] = FILTERS
	"\"" WEB_EVENT "Hosting.EndRequest:-status=httpContext.Response.StatusCode\n" WEB_EVENT
	"Hosting.UnhandledException:-status=httpContext.Response.StatusCode\n" WEB_EVENT
	"Routing.EndpointMatched:-route=Request.RouteValues.*Enumerate\n" EF_EVENT
	"CommandExecuting:-sql=Command.CommandText;id=CommandId\n" EF_EVENT
	"CommandExecuted:-sql_end=CommandId\n" EF_EVENT "CommandError:-sql_end=CommandId\n" EF_EVENT
	"CommandCanceled:-sql_end=CommandId\n" SQL_EVENT
	"WriteCommandBefore:-sql=Command.CommandText;id=OperationId\n" SQL_EVENT
	"WriteCommandAfter:-sql_end=OperationId\n" SQL_EVENT
	"WriteCommandError:-sql_end=OperationId\n"
	"HttpHandlerDiagnosticListener/System.Net.Http.Request:-method=Request.Method.Method\"";

/* DOTNET_EventPipeConfig ends a provider's arguments at a colon, so some need the socket. */
enum { STACKS = 1, COUNTERS = 2, SNAPSHOT = 4, NEEDS_SOCKET = 8 };

/* A preset is all the parts that name it. */
static const struct part {
	const char *presets;
	const char *provider;
	uint64_t keywords, level;
	unsigned traits;
	const char *arguments;
} parts[] = {
	{ "gc", RUNTIME_PROVIDER, GC, INFORMATIONAL, STACKS, NULL },
	{ "gc-verbose", RUNTIME_PROVIDER, GC, VERBOSE, STACKS, NULL },
	/* With the JIT's events, a killed job, which has no rundown, still has names. */
	{ "cpu jit waits startup", RUNTIME_PROVIDER, LOADER | JIT, VERBOSE, STACKS, NULL },
	{ "cpu startup", SAMPLER_PROVIDER, 0, VERBOSE, STACKS, NULL },
	{ "exceptions", RUNTIME_PROVIDER, EXCEPTION, INFORMATIONAL, STACKS, NULL },
	{ "contention", RUNTIME_PROVIDER, CONTENTION, INFORMATIONAL, STACKS, NULL },
	{ "threadpool", RUNTIME_PROVIDER, THREADING | WAIT_HANDLES, VERBOSE, STACKS, NULL },
	{ "startup", RUNTIME_PROVIDER, START_UP, VERBOSE, STACKS, NULL },
	{ "heap", RUNTIME_PROVIDER, HEAP_SNAPSHOT, VERBOSE, SNAPSHOT, NULL },

	{ "waits", RUNTIME_PROVIDER, CONTENTION | WAIT_HANDLES, VERBOSE, STACKS, NULL },
	{ "waits", TASKS_PROVIDER, TASKS | ACTIVITY_IDS, VERBOSE, STACKS, NULL },
	{ "waits", POOL_PROVIDER, POOL_QUEUE, VERBOSE, STACKS, NULL },
	/* A small handler is inlined into generated code, and then only this log names it. */
	{ "waits", LOG_PROVIDER, LOG_TEXT, INFORMATIONAL, STACKS,
	  "FilterSpecs=Microsoft.AspNetCore.Routing.EndpointMiddleware" },

	{ "requests", RUNTIME_PROVIDER, GC, INFORMATIONAL, 0, NULL },
	{ "requests", TASKS_PROVIDER, ACTIVITY_IDS, INFORMATIONAL, 0, NULL },
	{ "requests", HOSTING_PROVIDER, PLAIN_EVENTS, INFORMATIONAL, 0, NULL },
	{ "requests", HTTP_PROVIDER, PLAIN_EVENTS, INFORMATIONAL, 0, NULL },
	{ "requests", NPGSQL_PROVIDER, PLAIN_EVENTS, INFORMATIONAL, 0, NULL },
	{ "requests", BRIDGE_PROVIDER, BRIDGE_EVENTS, INFORMATIONAL, NEEDS_SOCKET,
	  request_details },

	/* Counters report at any level, and this one leaves out the events of each request. */
	{ "counters threadpool", COUNTERS_PROVIDER, 0, CRITICAL, COUNTERS, EVENT_COUNTERS },
	{ "counters", HOSTING_PROVIDER, 0, CRITICAL, COUNTERS, EVENT_COUNTERS },
	{ "counters", HTTP_PROVIDER, 0, CRITICAL, COUNTERS, EVENT_COUNTERS },
};

/* The level ALWAYS lets every event through, as the highest does. */
static uint64_t wider_level(uint64_t a, uint64_t b)
{
	return a == ALWAYS || b == ALWAYS ? ALWAYS : MAX(a, b);
}

static struct view filters_in(struct view arguments)
{
	if (!view_take(&arguments, FILTERS))
		return VIEW("");
	return view_take(&arguments, "\"") ? view_first(arguments, arguments.len - 1) : arguments;
}

/* The bridge's filters add up. Any other arguments replace the earlier ones. */
static struct view join_arguments(struct trace_config *config, struct view old, struct view new)
{
	struct view first = filters_in(old), second = filters_in(new);
	struct buf joined = { 0 };

	if (first.len == 0 || second.len == 0)
		return new.len > 0 ? new : old;
	if (memmem(first.at, first.len, second.at, second.len))
		return old;
	buf_printf(&joined, FILTERS "\"%.*s\n%.*s\"", VIEW_ARGS(first), VIEW_ARGS(second));
	buf_free(&config->filters);
	config->filters = joined;
	return buf_view(&joined);
}

/* The runtime heeds only one entry for a provider, so those with one name become one. */
static void add_provider(struct trace_config *config, struct trace_provider provider)
{
	struct trace_provider *merged = MAP_ADD(config->providers, provider.name, provider);

	merged->keywords |= provider.keywords;
	merged->level = wider_level(merged->level, provider.level);
	merged->arguments = join_arguments(config, merged->arguments, provider.arguments);
}

static bool add_preset(struct trace_config *config, struct view word)
{
	bool is_preset = false;

	for (const struct part *part = parts; part < parts + LENGTH_OF(parts); part++) {
		if (!view_is_one_of(word, part->presets) ||
		    (part->traits & NEEDS_SOCKET && !config->is_for_socket))
			continue;
		add_provider(config,
			     (struct trace_provider){ view_of(part->provider), part->keywords,
						      part->level, view_of(part->arguments) });
		config->wants_stacks |= (part->traits & STACKS) != 0;
		config->has_counters |= (part->traits & COUNTERS) != 0;
		config->has_snapshot |= (part->traits & SNAPSHOT) != 0;
		is_preset = true;
	}
	return is_preset;
}

/* The runtime takes any name without a word, so a mistyped preset must not pass for one. */
static bool looks_like_provider(struct view word)
{
	bool capital = word.len > 0 && word.at[0] >= 'A' && word.at[0] <= 'Z';

	return view_find(word, ":") || (capital && (view_find(word, ".") || view_find(word, "-")));
}

static bool parse_provider(struct view text, struct trace_provider *provider)
{
	struct view keywords = { 0 }, level = { 0 };

	*provider = (struct trace_provider){ .keywords = UINT64_MAX, .level = VERBOSE };
	view_split(&text, ':', &provider->name);
	view_split(&text, ':', &keywords);
	view_split(&text, ':', &level);
	provider->arguments = text;
	if (keywords.len > 0 && !view_is(keywords, "*") &&
	    !parse_hex(keywords, &provider->keywords))
		return false;
	if (level.len > 0 && !parse_uint(level, &provider->level))
		return false;
	return provider->name.len > 0 && provider->level <= VERBOSE;
}

bool trace_config_add(struct trace_config *config, struct view word)
{
	struct trace_provider provider;

	if (add_preset(config, word))
		return true;
	if (!looks_like_provider(word) || !parse_provider(word, &provider))
		return false;
	add_provider(config, provider);
	config->wants_stacks = true;
	/* As in EventCounterIntervalSec and RefreshInterval. */
	config->has_counters |= view_find(provider.arguments, "Interval") != NULL;
	return true;
}

void trace_config_add_meters(struct trace_config *config, char *const *names, size_t count)
{
	struct buf *arguments = &config->meter_arguments;

	/* The default of 20 histograms is soon used up, as each set of tags counts as one. */
	buf_printf(arguments,
		   "SessionId=perfpipe-%d;RefreshInterval=%d;MaxHistograms=200;Metrics=", getpid(),
		   COUNTER_INTERVAL_S);
	for (size_t i = 0; i < count; i++)
		buf_printf(arguments, "%c%s", i == 0 ? '"' : ',', names[i]);
	buf_add_char(arguments, '"');
	add_provider(config,
		     (struct trace_provider){ VIEW(METRICS_PROVIDER), METER_MESSAGES | METER_VALUES,
					      INFORMATIONAL, buf_view(arguments) });
	config->has_counters = true;
}

void trace_config_write(struct buf *to, const struct trace_config *config)
{
	FOR_EACH (provider, config->providers) {
		buf_printf(to, "%s%.*s:0x%" PRIx64 ":%" PRIu64,
			   provider > config->providers.at ? "," : "", VIEW_ARGS(provider->name),
			   provider->keywords, provider->level);
		if (provider->arguments.len > 0)
			buf_printf(to, ":%.*s", VIEW_ARGS(provider->arguments));
	}
}

void trace_config_free(struct trace_config *config)
{
	free(config->providers.at);
	intern_free(&config->providers.keys);
	buf_free(&config->meter_arguments);
	buf_free(&config->filters);
}
