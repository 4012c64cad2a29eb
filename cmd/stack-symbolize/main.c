/* stack-symbolize: turn a trace's events into samples, with a name for each frame. */
#include <inttypes.h>
#include <math.h>

#include "cmd/stack-symbolize/spool.h"
#include "cmd/stack-symbolize/symbols.h"
#include "cmd/stack-symbolize/weight.h"
#include "common/io/pattern.h"

static struct pattern *event_pattern;
static struct event_choice choice = { EVERY_EVENT };
static struct symbols symbols;

static const struct cli_option options[] = {
	{ "event", 'e', "RE", "take any events with a stack whose name matches",
	  CLI_PATTERN(&event_pattern) },
	{ "signatures", 0, NULL, "tell overloads apart by their parameters",
	  CLI_FLAG(&symbols.signatures) },
	{ "from", 0, "MS", "keep samples from this time on", CLI_REAL(&choice.from_ms) },
	{ "to", 0, "MS", "keep samples up to this time", CLI_REAL(&choice.to_ms) },
	{ "pid", 0, "PID", "keep only this process", CLI_COUNT(&choice.pid, 0, UINT32_MAX) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "stack-symbolize",
	.summary = "turn a trace's events into samples with named stacks",
	.operands = "[FILE]",
	.max_operands = 1,
	.example = "nettrace-to-tsv --stacks app.nettrace | stack-symbolize | stack-fold --by "
		   "function",
	.options = options,
};

static uint64_t sample_count, frame_count, unnamed_count;

static bool is_chosen(const struct events *in, bool is_sample, struct view addresses)
{
	if (event_pattern)
		is_sample = (is_sample || addresses.len > 0) &&
			    pattern_matches(event_pattern, event_name(in));
	return is_sample && choice_has_time(&choice, event_time_ms(in));
}

/* The first pass: learns the names and sets the samples aside. */
static void read_events(struct events *in, struct spool *spool)
{
	struct tsv_reader *table = in->table;
	size_t stack_column = tsv_find(table, "stack"), cpu_column = tsv_find(table, "cpu");
	struct buf detail = { 0 };

	if (stack_column == NOT_FOUND)
		die("%s: the events have no stacks; use nettrace-to-tsv --stacks",
		    table->input->name);
	while (events_next(in)) {
		struct sample sample = { .addresses = tsv_cell(table, stack_column) };

		if (!choice_has_pid(&choice, event_pid(in)))
			continue;
		symbols_learn(&symbols, in);
		detail.len = 0;
		if (!is_chosen(in, weigh_sample(in, &sample.period, &detail), sample.addresses))
			continue;
		sample.moment = table->input->line;
		sample.time_ms = event_time_ms(in);
		sample.pid = tsv_cell(table, in->column.pid);
		sample.tid = tsv_cell(table, in->column.tid);
		sample.cpu = tsv_cell(table, cpu_column);
		sample.event = event_name(in);
		sample.detail = buf_view(&detail);
		spool_add(spool, &sample);
		sample_count++;
	}
	buf_free(&detail);
}

/* Puts `stack` and `modules`. A frame without a name keeps its address. */
static void put_frames(struct tsv_writer *out, const struct sample *sample, uint64_t pid)
{
	static struct buf functions, modules;
	struct view rest = sample->addresses, text;

	functions.len = modules.len = 0;
	for (size_t depth = 0; rest.len > 0 && view_split(&rest, ';', &text); depth++) {
		struct address address = { .space = pid };
		struct frame frame = { 0 };

		if (parse_hex(text, &address.at))
			frame = symbols_frame(&symbols, address, sample->moment);
		if (depth > 0) {
			buf_add_char(&functions, ';');
			buf_add_char(&modules, ';');
		}
		buf_add(&functions, frame.function.len > 0 ? frame.function : text);
		buf_add(&modules, frame.module);
		frame_count++;
		unnamed_count += frame.function.len == 0;
	}
	tsv_put(out, buf_view(&functions));
	tsv_put(out, buf_view(&modules));
}

static void write_samples(struct spool *spool)
{
	struct tsv_writer out =
		tsv_stdout_words("time_s pid tid cpu comm event period stack modules detail");
	struct sample sample;

	while (spool_next(spool, &sample)) {
		uint64_t pid = 0;

		parse_uint(sample.pid, &pid);
		tsv_put_fixed(&out, sample.time_ms / 1000, 9);
		tsv_put(&out, sample.pid);
		tsv_put(&out, sample.tid);
		tsv_put(&out, sample.cpu);
		tsv_put(&out, symbols_process(&symbols, pid, sample.moment));
		tsv_put(&out, sample.event);
		tsv_put_uint(&out, sample.period);
		put_frames(&out, &sample, pid);
		tsv_put(&out, sample.detail);
		tsv_end_row(&out);
	}
}

static void explain_gaps(const char *source)
{
	bool has_filter = event_pattern || choice.pid != ANY_PID || isfinite(choice.from_ms) ||
			  isfinite(choice.to_ms);

	if (sample_count == 0 && has_filter)
		warning("%s: no samples match the options", source);
	else if (sample_count == 0)
		warning("%s: no samples; record them with Microsoft-DotNETCore-SampleProfiler, or "
			"the runtime's allocation, exception or contention events",
			source);
	else if (unnamed_count > 0 && !symbols.has_rundown && !symbols.has_mappings)
		warning("%s: %" PRIu64 " of %" PRIu64 " frames have no name, as the trace has no "
			"rundown: the process was killed, DOTNET_EventPipeRundown was 0, or a "
			"filter dropped those events",
			source, unnamed_count, frame_count);
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);
	struct events in = events_open(
		files.at[0], (struct event_request){ "cpu", event_pattern != NULL, false });
	struct spool spool;

	spool_open(&spool);
	read_events(&in, &spool);
	symbols_seal(&symbols);
	spool_rewind(&spool);
	write_samples(&spool);
	explain_gaps(events_source(&in));

	spool_close(&spool);
	symbols_free(&symbols);
	events_close(&in);
	return cli_finish(EXIT_FINE);
}
