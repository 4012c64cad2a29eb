/* stack-symbolize: turn a trace's events into samples, with a name for each frame. */
#include <inttypes.h>
#include <math.h>

#include "cmd/stack-symbolize/weight.h"
#include "common/dotnet/spelling.h"
#include "common/dotnet/symbols.h"
#include "common/dotnet/waits.h"
#include "common/io/pattern.h"
#include "common/pipe/spool.h"
#include "common/pipe/tsv_writer.h"
#include "common/profile/cut.h"
#include "common/profile/event_filter.h"
#include "common/stream/schema.h"

static struct pattern *event_pattern;
static struct event_choice choice = { EVERY_EVENT };
static struct event_request request = { .subset = "cpu waits" };
static struct symbols symbols;

static const struct cli_option options[] = {
	{ "event", 'e', "RE", "take any events with a stack whose name matches",
	  CLI_PATTERN(&event_pattern) },
	{ "signatures", 0, NULL, "tell overloads apart by their parameters",
	  CLI_FLAG(&symbols.signatures) },
	{ "from", 0, "MS", "keep samples from this time on", CLI_REAL(&choice.from_ms) },
	{ "to", 0, "MS", "keep samples up to this time", CLI_REAL(&choice.to_ms) },
	{ "pid", 0, "PID", "keep only this process", CLI_COUNT(&choice.pid, 0, UINT32_MAX) },
	PARTIAL_OPTION(request),
	{ 0 },
};

static const struct cli_program program = {
	.name = "stack-symbolize",
	.summary = "turn a trace's events into samples with named stacks",
	.operands = "[FILE]",
	.example = "stack-symbolize app.nettrace | stack-fold --state running --by function",
	.options = options,
};

/* By enum wait_kind. */
static const char *const wait_events[] = { "LockWait", "BlockingWait", "AwaitWait", "QueueWait" };

/* Ends each await's stack in a chain of them. */
#define END_OF_AWAIT "-"

/* Samples wait in a temporary file, since their frames' names come at the end of a trace. */
struct samples {
	struct spool spool;
	struct waits waits;
	struct ticks ticks;
	size_t stack_column, cpu_column;
	struct buf functions, modules, text;
	struct deepest deepest;
	uint64_t count, frame_count, unnamed_count;
};

struct sample {
	struct view event, addresses, detail;
	double time_ms;
	uint64_t period;
	const struct wait *wait; /* that it stands for, or NULL */
};

static void put_id(struct spool *spool, uint64_t id)
{
	char text[NUMBER_ROOM];

	spool_put_cell(spool, view_between(text, format_uint(text, id)));
}

static void set_aside(struct samples *samples, const struct events *in, struct sample sample)
{
	struct tsv_reader *table = in->table;
	struct spool *spool = &samples->spool;
	const struct wait *wait = sample.wait;
	char time_s[NUMBER_ROOM];

	if ((event_pattern && !pattern_matches(event_pattern, sample.event)) ||
	    !choice_has_time(&choice, sample.time_ms))
		return;
	spool_put_number(spool, table->input->line);
	spool_put_number(spool, wait ? wait->pid : event_pid(in));
	spool_put_number(spool, wait ? wait->kind : WAIT_KINDS);
	spool_put_number(spool, !!wait_of_thread(&samples->waits, event_pid(in), event_tid(in)));
	spool_put_number(spool, sample.period);
	spool_put_cell(spool, sample.addresses);
	spool_put_cell(spool, view_between(time_s, format_fixed(time_s, sample.time_ms / 1000, 9)));
	if (wait) {
		put_id(spool, wait->pid);
		put_id(spool, wait->tid);
	} else {
		spool_put_cell(spool, tsv_cell(table, in->column.pid));
		spool_put_cell(spool, tsv_cell(table, in->column.tid));
	}
	spool_put_cell(spool, in->provider == PROVIDER_PERFPIPE
				      ? VIEW("")
				      : tsv_cell(table, samples->cpu_column));
	spool_put_cell(spool, sample.event);
	spool_put_cell(spool, sample.detail);
}

static void add_chain(struct buf *to, const struct waits *waits, const struct wait *wait,
		      size_t depth)
{
	const struct wait *outer = await_outside(waits, wait);

	if (outer && depth < DOTNET_MAX_DEPTH)
		add_chain(to, waits, outer, depth + 1);
	buf_printf(to, "%s%.*s;" END_OF_AWAIT, to->len > 0 ? ";" : "",
		   VIEW_ARGS(buf_view(&wait->addresses)));
}

static void set_wait_aside(struct samples *samples, const struct events *in,
			   const struct wait *wait, double time_ms)
{
	struct sample sample = { .event = view_of(wait_events[wait->kind]),
				 .addresses = buf_view(&wait->addresses),
				 .time_ms = time_ms,
				 .period = (uint64_t)llround(wait_own_ms(wait, time_ms) * 1e6),
				 .wait = wait };
	struct buf *text = &samples->text;

	text->len = 0;
	if (wait->kind == AWAIT_WAIT) {
		if (sample.period == 0)
			return;
		add_chain(text, &samples->waits, wait, 1);
		sample.addresses = buf_view(text);
	} else if (wait->lock) {
		buf_printf(text, "0x%" PRIx64, wait->lock);
		sample.detail = buf_view(text);
	}
	set_aside(samples, in, sample);
}

/* The first pass: learns the names and sets the samples aside. */
static void read_events(struct samples *samples, struct events *in)
{
	struct buf *detail = &samples->text;
	const struct wait *wait;

	samples->ticks = ticks_start(in);
	samples->stack_column = stack_column_of(in);
	samples->cpu_column = tsv_find(in->table, "cpu");
	while (events_next(in)) {
		struct view addresses = tsv_cell(in->table, samples->stack_column);
		uint64_t period;

		if (!choice_has_pid(&choice, event_pid(in)))
			continue;
		symbols_learn(&symbols, in);
		if ((wait = waits_follow(&samples->waits, in, addresses).ended))
			set_wait_aside(samples, in, wait, event_time_ms(in));
		detail->len = 0;
		if (weigh_sample(in, &samples->ticks, &period, detail) ||
		    (event_pattern && addresses.len > 0))
			set_aside(samples, in,
				  (struct sample){ event_name(in), addresses, buf_view(detail),
						   event_time_ms(in), period, NULL });
	}
	waits_follow(&samples->waits, in, VIEW(""));
	for (size_t kind = BLOCKING_WAIT; kind <= AWAIT_WAIT; kind++)
		for (wait = samples->waits.open[kind].oldest; wait; wait = wait->link.newer)
			set_wait_aside(samples, in, wait, in->end_ms);
}

/* What name_frames has met. */
struct stack {
	size_t depth;
	struct view leaf; /* the innermost name; a precompiled stub of a native call has none */
	bool is_idle;
};

static void add_frame(struct samples *samples, struct stack *stack, struct frame frame,
		      bool is_source_name)
{
	if (stack->depth++ > 0) {
		buf_add_char(&samples->functions, ';');
		buf_add_char(&samples->modules, ';');
	}
	if (is_source_name)
		add_source_name(&samples->functions, frame.function);
	else
		buf_add(&samples->functions, frame.function);
	buf_add(&samples->modules, frame.module);
}

/* Fills `functions` and `modules`. A frame without a name keeps its address. */
static struct stack name_frames(struct samples *samples, uint64_t pid, uint64_t moment,
				enum wait_kind kind)
{
	struct view rest = spool_take_cell(&samples->spool), text, caller = VIEW("");
	bool is_tidy = kind != LOCK_WAIT && kind != WAIT_KINDS;
	struct stack stack = { .leaf = VIEW("") };
	struct frame awaiting = { 0 };

	samples->functions.len = samples->modules.len = 0;
	while (rest.len > 0 && view_split(&rest, ';', &text)) {
		if (kind == AWAIT_WAIT && view_is(text, END_OF_AWAIT)) {
			if (awaiting.function.len > 0)
				add_frame(samples, &stack, awaiting, true);
			awaiting = (struct frame){ 0 };
			continue;
		}

		struct frame frame = symbols_frame_at(&symbols, pid, text, moment);
		bool has_name = frame.function.len > 0;

		samples->frame_count++;
		samples->unnamed_count += !has_name;
		stack.leaf = has_name ? frame.function : caller;
		caller = has_name ? frame.function : VIEW("");
		stack.is_idle |= kind == BLOCKING_WAIT && is_idle_function(caller);
		if (is_tidy && is_plumbing(caller))
			continue;
		if (kind != AWAIT_WAIT)
			add_frame(samples, &stack,
				  has_name ? frame
					   : (struct frame){ .function = text,
							     .module = frame.module },
				  is_tidy);
		else if (has_name)
			awaiting = frame;
	}
	return stack;
}

static void write_sample(struct samples *samples, struct tsv_writer *out)
{
	enum { CELLS_BEFORE_COMM = 4, CELLS = 6 };
	struct spool *spool = &samples->spool;
	uint64_t moment = spool_take_number(spool), pid = spool_take_number(spool);
	enum wait_kind kind = (enum wait_kind)spool_take_number(spool);
	bool is_in_wait = spool_take_number(spool);
	uint64_t period = spool_take_number(spool);
	struct stack stack = name_frames(samples, pid, moment, kind);

	if (stack.is_idle) {
		for (size_t i = 0; i < CELLS; i++)
			spool_take_cell(spool);
		return;
	}
	samples->count++;
	deepest_add(&samples->deepest, stack.depth, 1);
	for (size_t i = 0; i < CELLS_BEFORE_COMM; i++)
		tsv_put(out, spool_take_cell(spool));
	tsv_put(out, symbols_process(&symbols, pid, moment));

	struct view event = spool_take_cell(spool);
	bool is_waiting = event_is_wait(event), is_tick = event_is_thread_sample(event);

	samples->text.len = 0;
	schema_state_traits(&samples->text, VIEW("period"),
			    (struct traits){ .unit = is_tick ? UNIT_NS : event_unit(event) });
	tsv_put(out, event);
	tsv_put_uint(out, period);
	tsv_put(out, buf_view(&samples->functions));
	tsv_put(out, buf_view(&samples->modules));

	struct view detail = spool_take_cell(spool);

	if (is_tick && view_is(detail, "external"))
		is_waiting = is_in_wait || is_waiting_function(stack.leaf);
	tsv_put(out, detail);
	tsv_put_str(out, is_waiting ? "waiting" : "running");
	tsv_put(out, buf_view(&samples->text));
	tsv_end_row(out);
}

static void explain_gaps(const struct samples *samples, const char *source)
{
	bool has_filter = event_pattern || choice.pid != ANY_PID || isfinite(choice.from_ms) ||
			  isfinite(choice.to_ms);
	size_t endless = 0;

	if (samples->count == 0 && has_filter)
		warning("%s: no samples match the options", source);
	else if (samples->count == 0)
		warning("%s: no samples; record them with Microsoft-DotNETCore-SampleProfiler, or "
			"the runtime's allocation, exception or contention events",
			source);
	else if (samples->unnamed_count > 0 && !symbols.has_rundown && !symbols.has_mappings)
		warning("%s: %" PRIu64 " of %" PRIu64 " frames have no name, as the trace has no "
			"rundown: the process was killed, DOTNET_EventPipeRundown was 0, or a "
			"filter dropped those events",
			source, samples->unnamed_count, samples->frame_count);
	for (const struct wait *wait = samples->waits.open[LOCK_WAIT].oldest; wait;
	     wait = wait->link.newer)
		endless++;
	if (endless > 0 && (!event_pattern || pattern_matches(event_pattern, VIEW("LockWait"))))
		warning("%s: LockWait leaves out the waits that have no end in the trace: %zu",
			source, endless);
	warn_of_cut_stacks(samples->deepest,
			   symbols.has_mappings ? PERF_MAX_DEPTH : DOTNET_MAX_DEPTH, source);
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);

	choice_check(&choice);
	request.every_event = event_pattern != NULL;

	struct events in = events_open(files.at[0], request);
	struct samples samples = { .spool = spool_open() };

	read_events(&samples, &in);
	symbols_seal(&symbols);
	spool_rewind(&samples.spool);

	struct tsv_writer out = tsv_stdout_words(
		"time_s pid tid cpu comm event period stack modules detail state " TRAITS_COLUMN);

	while (spool_has_more(&samples.spool))
		write_sample(&samples, &out);
	explain_gaps(&samples, events_source(&in));

	spool_close(&samples.spool);
	events_close(&in);
	return cli_finish(EXIT_FINE);
}
