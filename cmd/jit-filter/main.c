/* jit-filter: turn a trace's events into one row for each method that the JIT compiled. */
#include <math.h>

#include "common/dotnet/events.h"
#include "common/dotnet/open_set.h"
#include "common/pipe/tsv_writer.h"

static struct event_choice choice = { EVERY_EVENT };
static struct event_request request = { .subset = "jit" };

static const struct cli_option options[] = {
	{ "from", 0, "MS", "keep methods from this time on", CLI_REAL(&choice.from_ms) },
	{ "to", 0, "MS", "keep methods up to this time", CLI_REAL(&choice.to_ms) },
	{ "pid", 0, "PID", "keep only this process", CLI_COUNT(&choice.pid, 0, UINT32_MAX) },
	PARTIAL_OPTION(request),
	{ 0 },
};

static const struct cli_program program = {
	.name = "jit-filter",
	.summary = "turn a trace's events into one row for each compiled method",
	.operands = "[FILE]",
	.example = "jit-filter app.nettrace | tsv-top jit_ms",
	.options = options,
};

/* The parts of MethodFlags. A method's cold code, if it is split, is a second extent. */
enum { FLAG_JITTED = 0x8, TIER_SHIFT = 7, TIER_MASK = 0x7, EXTENT_SHIFT = 28 };

/* As PerfView spells them. Runtimes before .NET Core 3.0 give 0. */
static const char *const tiers[TIER_MASK + 1] = {
	"",
	"MinOptJitted",
	"Optimized",
	"QuickJitted",
	"OptimizedTier1",
	"OptimizedTier1OSR",
	"QuickJittedInstrumented",
	"OptimizedTier1Instrumented",
};

/* From MethodJittingStarted to the load event of the code that it led to. */
struct compilation {
	struct opened link;
	uint64_t il_bytes;
	double start_ms;
};

/* Compilations nest and overlap, and one that fails never ends, so the oldest give way. */
enum { MAX_UNDER_WAY = 1024 };

struct methods {
	struct tsv_writer out;
	struct open_set under_way; /* by process, thread and method */
	size_t under_way_count;
	struct buf text; /* scratch */
};

static void forget(struct methods *methods, struct compilation *compilation)
{
	open_remove(&methods->under_way, &compilation->link);
	methods->under_way_count--;
}

static void begin_compilation(struct methods *methods, struct events *in)
{
	uint64_t key[] = { event_pid(in), event_tid(in),
			   payload_uint(&in->payload, VIEW("MethodID")) };
	struct compilation *begun = open_add(&methods->under_way, KEY_OF(key), sizeof *begun);

	begun->il_bytes = payload_uint(&in->payload, VIEW("MethodILSize"));
	begun->start_ms = event_time_ms(in);
	if (++methods->under_way_count > MAX_UNDER_WAY)
		forget(methods, methods->under_way.oldest);
}

/* Its start_ms is NAN if the trace lacks its start. */
static struct compilation end_compilation(struct methods *methods, struct events *in)
{
	uint64_t key[] = { event_pid(in), event_tid(in),
			   payload_uint(&in->payload, VIEW("MethodID")) };
	struct compilation *begun = open_find(&methods->under_way, KEY_OF(key));
	struct compilation ended = begun ? *begun : (struct compilation){ .start_ms = NAN };

	if (begun)
		forget(methods, begun);
	return ended;
}

static void put_text(struct methods *methods, struct events *in, struct view field)
{
	methods->text.len = 0;
	payload_add_text(&methods->text, &in->payload, field);
	tsv_put(&methods->out, buf_view(&methods->text));
}

static void write_method(struct methods *methods, struct events *in)
{
	struct tsv_writer *out = &methods->out;
	uint64_t native_bytes = payload_uint(&in->payload, VIEW("MethodSize"));
	uint64_t flags = payload_uint(&in->payload, VIEW("MethodFlags"));

	if (!(flags & FLAG_JITTED) || flags >> EXTENT_SHIFT != 0)
		return;

	struct compilation compilation = end_compilation(methods, in);
	double time_ms = event_time_ms(in);

	if (!choice_has_time(&choice, time_ms))
		return;
	tsv_put_fixed(out, time_ms, 4);
	put_text(methods, in, VIEW("MethodNamespace"));
	put_text(methods, in, VIEW("MethodName"));
	put_text(methods, in, VIEW("MethodSignature"));
	tsv_put_str(out, tiers[flags >> TIER_SHIFT & TIER_MASK]);
	if (isnan(compilation.start_ms))
		tsv_put_empty(out, 1);
	else
		tsv_put_uint(out, compilation.il_bytes);
	tsv_put_uint(out, native_bytes);
	tsv_put_fixed(out, time_ms - compilation.start_ms, 4);
	tsv_end_row(out);
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);

	choice_check(&choice);

	struct events in = events_open(files.at[0], request);
	struct methods methods = {
		.out = tsv_stdout_words(
			"time_ms namespace method signature tier il_bytes native_bytes jit_ms")
	};
	bool has_loads = false;

	while (events_next(&in)) {
		if (in.provider != PROVIDER_RUNTIME || !choice_has_pid(&choice, event_pid(&in)))
			continue;
		if (in.id == METHOD_JITTING_STARTED)
			begin_compilation(&methods, &in);
		if (in.id == METHOD_LOAD_VERBOSE) {
			write_method(&methods, &in);
			has_loads = true;
		}
	}
	if (!has_loads)
		die("%s: no JIT events%s; record them with " RUNTIME_PROVIDER ":0x10:5",
		    events_source(&in), choice.pid == ANY_PID ? "" : " from that process");
	return cli_finish(EXIT_FINE);
}
