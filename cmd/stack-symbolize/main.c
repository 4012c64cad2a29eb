/* stack-symbolize: turn a trace's events into samples, with a name for each frame. */
#include <inttypes.h>
#include <math.h>

#include "cmd/stack-symbolize/symbols.h"
#include "cmd/stack-symbolize/waits.h"
#include "cmd/stack-symbolize/weight.h"
#include "common/io/pattern.h"
#include "common/pipe/spool.h"
#include "common/pipe/tsv_writer.h"
#include "common/profile/cut.h"
#include "common/profile/event_filter.h"
#include "common/stream/schema.h"

static struct pattern *event_pattern;
static struct event_choice choice = { EVERY_EVENT };
static struct event_request request = { .subset = "cpu" };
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
	.max_operands = 1,
	.example = "stack-symbolize app.nettrace | stack-fold --state running --by function",
	.options = options,
};

/* Samples wait in a temporary file, since their frames' names come at the end of a trace. */
struct samples {
	struct spool spool;
	struct waits waits;
	size_t stack_column, cpu_column;
	struct buf functions, modules, text;
	struct deepest deepest;
	uint64_t count, frame_count, unnamed_count;
};

static void set_aside(struct samples *samples, const struct events *in, struct view event,
		      uint64_t period, struct view addresses, struct view detail)
{
	struct tsv_reader *table = in->table;
	struct spool *spool = &samples->spool;
	double time_ms = event_time_ms(in);
	char time_s[NUMBER_ROOM];

	if ((event_pattern && !pattern_matches(event_pattern, event)) ||
	    !choice_has_time(&choice, time_ms))
		return;
	spool_put_number(spool, table->input->line);
	spool_put_number(spool, event_pid(in));
	spool_put_number(spool, waits_for_lock(&samples->waits, in));
	spool_put_cell(spool, view_between(time_s, format_fixed(time_s, time_ms / 1000, 9)));
	spool_put_cell(spool, tsv_cell(table, in->column.pid));
	spool_put_cell(spool, tsv_cell(table, in->column.tid));
	spool_put_cell(spool, tsv_cell(table, samples->cpu_column));
	spool_put_cell(spool, event);
	spool_put_number(spool, period);
	spool_put_cell(spool, addresses);
	spool_put_cell(spool, detail);
	samples->count++;
}

/* The first pass: learns the names and sets the samples aside. */
static void read_events(struct samples *samples, struct events *in)
{
	struct buf *detail = &samples->text;

	samples->stack_column = tsv_find(in->table, "stack");
	samples->cpu_column = tsv_find(in->table, "cpu");
	if (samples->stack_column == NOT_FOUND)
		die("%s: the events have no stacks; use nettrace-to-tsv --stacks",
		    events_source(in));
	while (events_next(in)) {
		struct view addresses = tsv_cell(in->table, samples->stack_column);
		uint64_t period;

		if (!choice_has_pid(&choice, event_pid(in)))
			continue;
		symbols_learn(&symbols, in);
		detail->len = 0;
		if (weigh_sample(in, &period, detail) || (event_pattern && addresses.len > 0))
			set_aside(samples, in, event_name(in), period, addresses, buf_view(detail));

		const struct lock_wait *wait = waits_follow(&samples->waits, in, addresses);

		if (wait)
			set_aside(
				samples, in, VIEW("LockWait"),
				(uint64_t)llround(MAX(event_time_ms(in) - wait->start_ms, 0) * 1e6),
				buf_view(&wait->addresses), buf_view(&wait->lock));
	}
}

/* Puts `stack` and `modules`, and returns the leaf's name. A frame without one keeps its address.
 */
static struct view put_frames(struct samples *samples, struct tsv_writer *out, uint64_t pid,
			      uint64_t moment)
{
	struct view rest = spool_take_cell(&samples->spool), text;
	struct frame frame = { 0 };
	size_t depth = 0;

	samples->functions.len = samples->modules.len = 0;
	for (; rest.len > 0 && view_split(&rest, ';', &text); depth++) {
		struct address address = { .space = pid };

		frame = (struct frame){ 0 };
		if (parse_hex(text, &address.at))
			frame = symbols_frame(&symbols, address, moment);
		if (depth > 0) {
			buf_add_char(&samples->functions, ';');
			buf_add_char(&samples->modules, ';');
		}
		buf_add(&samples->functions, frame.function.len > 0 ? frame.function : text);
		buf_add(&samples->modules, frame.module);
		samples->unnamed_count += frame.function.len == 0;
	}
	samples->frame_count += depth;
	deepest_add(&samples->deepest, depth, 1);
	tsv_put(out, buf_view(&samples->functions));
	tsv_put(out, buf_view(&samples->modules));
	return frame.function.len > 0 ? frame.function : VIEW("");
}

static void write_sample(struct samples *samples, struct tsv_writer *out)
{
	enum { CELLS_BEFORE_COMM = 4 };
	struct spool *spool = &samples->spool;
	uint64_t moment = spool_take_number(spool), pid = spool_take_number(spool);
	bool is_at_lock = spool_take_number(spool);

	for (size_t i = 0; i < CELLS_BEFORE_COMM; i++)
		tsv_put(out, spool_take_cell(spool));
	tsv_put(out, symbols_process(&symbols, pid, moment));

	struct view event = spool_take_cell(spool);
	bool is_waiting = event_is_wait(event), is_tick = view_is(event, "ThreadSample");

	samples->text.len = 0;
	schema_state_traits(&samples->text, VIEW("period"),
			    (struct traits){ .unit = event_unit(event) });
	tsv_put(out, event);
	tsv_put_uint(out, spool_take_number(spool));

	struct view leaf = put_frames(samples, out, pid, moment), detail = spool_take_cell(spool);

	if (is_tick && view_is(detail, "external"))
		is_waiting = is_at_lock || is_waiting_function(leaf);
	tsv_put(out, detail);
	tsv_put_str(out, is_waiting ? "waiting" : "running");
	tsv_put(out, buf_view(&samples->text));
	tsv_end_row(out);
}

static void explain_gaps(const struct samples *samples, const char *source)
{
	bool has_filter = event_pattern || choice.pid != ANY_PID || isfinite(choice.from_ms) ||
			  isfinite(choice.to_ms);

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
	if (samples->waits.open_count > 0 &&
	    (!event_pattern || pattern_matches(event_pattern, VIEW("LockWait"))))
		warning("%s: LockWait leaves out the waits that have no end in the trace: %zu",
			source, samples->waits.open_count);
	warn_of_cut_stacks(samples->deepest,
			   symbols.has_mappings ? PERF_MAX_DEPTH : DOTNET_MAX_DEPTH, source);
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);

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
	waits_free(&samples.waits);
	buf_free(&samples.functions);
	buf_free(&samples.modules);
	buf_free(&samples.text);
	symbols_free(&symbols);
	events_close(&in);
	return cli_finish(EXIT_FINE);
}
