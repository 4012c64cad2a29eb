/* jit-filter: turn a trace's events into one row for each method that the JIT compiled. */
#include <math.h>

#include "common/pipe/tsv_writer.h"
#include "common/stream/events.h"

static struct event_choice choice = EVERY_EVENT;

static const struct cli_option options[] = {
	EVENT_CHOICE_OPTIONS(choice, "methods"),
	{ 0 },
};

static const struct cli_program program = {
	.name = "jit-filter",
	.summary = "turn a trace's events into one row for each compiled method",
	.operands = "[FILE]",
	.max_operands = 1,
	.example = "nettrace-to-tsv --only jit app.nettrace | jit-filter | tsv-top jit_ms",
	.options = options,
};

enum { METHOD_LOAD_VERBOSE = 143, METHOD_JITTING_STARTED = 145 };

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

struct compilation {
	uint64_t pid, tid, method_id;
	uint64_t il_bytes;
	double start_ms;
};

/* Oldest first. They nest and overlap, and one that fails never ends, so the oldest give way. */
enum { MAX_UNDER_WAY = 1024 };
static struct compilation under_way[MAX_UNDER_WAY];
static size_t under_way_count;

static void forget(size_t place)
{
	under_way_count--;
	memmove(&under_way[place], &under_way[place + 1],
		(under_way_count - place) * sizeof *under_way);
}

static struct compilation compilation_of(struct events *in)
{
	return (struct compilation){
		.pid = event_pid(in),
		.tid = event_tid(in),
		.method_id = payload_uint(&in->payload, VIEW("MethodID")),
		.start_ms = NAN,
	};
}

static void begin_compilation(struct events *in)
{
	struct compilation begun = compilation_of(in);

	begun.il_bytes = payload_uint(&in->payload, VIEW("MethodILSize"));
	begun.start_ms = event_time_ms(in);
	if (under_way_count == MAX_UNDER_WAY)
		forget(0);
	under_way[under_way_count++] = begun;
}

/* The compilation that a load event ends. Its start_ms is NAN if the trace lacks its start. */
static struct compilation end_compilation(struct events *in)
{
	struct compilation ended = compilation_of(in);

	for (size_t i = under_way_count; i-- > 0;) {
		struct compilation begun = under_way[i];

		if (begun.method_id == ended.method_id && begun.tid == ended.tid &&
		    begun.pid == ended.pid) {
			forget(i);
			return begun;
		}
	}
	return ended;
}

static void put_text(struct tsv_writer *out, struct events *in, struct view field)
{
	static struct buf text;

	text.len = 0;
	payload_add_text(&text, &in->payload, field);
	tsv_put(out, buf_view(&text));
}

static void write_method(struct tsv_writer *out, struct events *in)
{
	uint64_t native_bytes = payload_uint(&in->payload, VIEW("MethodSize"));
	uint64_t flags = payload_uint(&in->payload, VIEW("MethodFlags"));

	if (!(flags & FLAG_JITTED) || flags >> EXTENT_SHIFT != 0)
		return;

	struct compilation compilation = end_compilation(in);
	double time_ms = event_time_ms(in);

	if (!choice_has_time(&choice, time_ms))
		return;
	tsv_put_fixed(out, time_ms, 4);
	put_text(out, in, VIEW("MethodNamespace"));
	put_text(out, in, VIEW("MethodName"));
	put_text(out, in, VIEW("MethodSignature"));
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
	struct input *input = input_open(files.at[0]);
	struct events in = events_open(input, "jit");
	struct tsv_writer out = tsv_stdout_words(
		"time_ms namespace method signature tier il_bytes native_bytes jit_ms");
	bool has_loads = false;

	while (events_next(&in)) {
		if (in.provider != PROVIDER_RUNTIME || !choice_has_pid(&choice, event_pid(&in)))
			continue;
		if (in.id == METHOD_JITTING_STARTED)
			begin_compilation(&in);
		if (in.id == METHOD_LOAD_VERBOSE) {
			write_method(&out, &in);
			has_loads = true;
		}
	}
	if (!has_loads)
		die("%s: no JIT events%s; record them with Microsoft-Windows-DotNETRuntime:0x10:5",
		    input->name, choice.pid == ANY_PID ? "" : " from that process");
	events_close(&in);
	input_close(input);
	return cli_finish(EXIT_FINE);
}
