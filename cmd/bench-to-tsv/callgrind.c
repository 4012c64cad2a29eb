/* The totals of callgrind or cachegrind, from a profile or from what callgrind prints at its end.
 */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"

static const struct {
	const char *event, *column;
} EVENTS[] = {
	{ "Ir", "instructions" },
	{ "Dr", "data_reads" },
	{ "Dw", "data_writes" },
	{ "I1mr", "l1_instruction_misses" },
	{ "D1mr", "l1_read_misses" },
	{ "D1mw", "l1_write_misses" },
	{ "ILmr", "ll_instruction_misses" },
	{ "DLmr", "ll_read_misses" },
	{ "DLmw", "ll_write_misses" },
	{ "Bc", "conditional_branches" },
	{ "Bcm", "conditional_branch_misses" },
	{ "Bi", "indirect_branches" },
	{ "Bim", "indirect_branch_misses" },
};

struct log {
	struct reader *reader;
	struct view command, events, pid;
	struct view part, thread, summary;
	bool has_totals; /* callgrind's summary comes before the costs, and its totals after them */
	bool is_open;    /* events have been named, and not yet summed up */
};

static struct measure *measure_of(struct view event)
{
	for (size_t i = 0; i < LENGTH_OF(EVENTS); i++)
		if (view_is(event, EVENTS[i].event))
			return own_measure(EVENTS[i].column);
	return counter_measure(event, event);
}

/* Adds to what the process has so far. Zeros at the end of the list may be left out. */
static void add_counts(struct log *log, struct benchmark *benchmark, struct view counts)
{
	struct sample *sample = benchmark->first ? benchmark->last : add_sample(benchmark);
	bool is_idle = !text_matches(counts, "[1-9]");
	struct view events = log->events;

	if (events.len == 0)
		die_at_line(log->reader->input, "no line before these totals names their events");
	for (struct view event; (event = view_word(&events)).len > 0;) {
		struct measure *measure = measure_of(event);
		const struct value *before = find_value(sample, measure);
		struct view word = view_word(&counts);
		uint64_t count = 0;

		if (word.len > 0 && !parse_uint(word, &count))
			die_at_line(log->reader->input, "%s is not a count", quoted(word));
		if (!is_idle)
			set_value(sample, measure, (double)count + (before ? before->real : 0));
	}
	if (view_word(&counts).len > 0)
		die_at_line(log->reader->input, "there are more totals than events");
	log->is_open = false;
}

static struct view keep(const char *group)
{
	return results_keep(view_trim(captured(group)));
}

static struct benchmark *add_launch(struct view command)
{
	end_run();
	return add_benchmark(command.len > 0 ? command : VIEW("callgrind"), VIEW(""));
}

/*
 * A process may dump its parts and threads to several files, which add up to one sample. A part
 * that comes again is from another launch, as when containers give each the same pid.
 */
static struct benchmark *benchmark_of_part(struct log *log)
{
	struct view process = results_keep(results_format(
		"callgrind %.*s %.*s", VIEW_ARGS(log->pid), VIEW_ARGS(log->command)));
	struct view part = results_format("%s\n%.*s %.*s", process.at, VIEW_ARGS(log->part),
					  VIEW_ARGS(log->thread));
	struct benchmark *benchmark = *marked_benchmark(process);

	if (!benchmark || *marked_benchmark(part) == benchmark)
		benchmark = add_launch(log->command);
	*marked_benchmark(process) = benchmark;
	*marked_benchmark(part) = benchmark;
	return benchmark;
}

static void require_totals(const struct log *log)
{
	if (log->is_open)
		die_at_line(log->reader->input,
			    "the profile ends before its totals; was the run cut short?");
}

static void on_header(struct log *log)
{
	struct view key = captured("key");

	if (view_is(key, "creator"))
		log->has_totals = view_find(captured("value"), "callgrind");
	else if (view_is(key, "pid"))
		log->pid = keep("value");
	else if (view_is(key, "cmd"))
		log->command = keep("value");
	else if (view_is(key, "part"))
		log->part = keep("value");
	else if (view_is(key, "thread"))
		log->thread = keep("value");
}

static void on_events(struct log *log)
{
	require_totals(log);
	log->events = keep("events");
	log->summary = VIEW("");
	log->is_open = true;
}

/* Without its line end, only the summary can show that a total has all of its digits. */
static void on_totals(struct log *log)
{
	struct view counts = keep("counts");

	if (!line_is_ended(log->reader) && (log->summary.len == 0 || counts.len < log->summary.len))
		refuse_line(log->reader, "a whole line");
	if (log->is_open || log->events.len == 0)
		add_counts(log, benchmark_of_part(log), counts);
}

static void on_summary(struct log *log)
{
	if (log->has_totals)
		log->summary = keep("counts");
	else
		on_totals(log);
}

static const char HEADER[] = "^(?<key>creator|pid|cmd|part|thread):(?<value>.*)";

static const struct rule PROFILE_RULES[] = {
	{ HEADER, .handle = on_header },
	{ "^events:(?<events>.*)", .handle = on_events },
	{ "^summary:(?<counts>.*)", .handle = on_summary },
	{ "^totals:(?<counts>.*)", .handle = on_totals },
	{ 0 },
};

void read_callgrind_profile(struct reader *reader)
{
	struct log log = { .reader = reader };

	FOR_FIELDS (line, buf_view(&reader->preface), '\n')
		if (text_matches(line, HEADER))
			on_header(&log);
	follow_rules(reader, PROFILE_RULES, &log, NULL);
	log.is_open |= log.events.len == 0;
	require_totals(&log);
}

/* With --trace-children, the lines of several processes are mixed. */
static struct benchmark **process_of_line(struct log *log)
{
	struct view mark =
		results_format("==%.*s== %s", VIEW_ARGS(captured("pid")), log->reader->input->name);

	return marked_benchmark(mark);
}

/* After exec, only the new program is counted. */
static void on_command(struct log *log)
{
	struct benchmark **process = process_of_line(log);

	if (*process && !(*process)->first && (*process)->status == STATUS_PASS)
		(*process)->dropped = true;
	log->command = keep("command");
	*process = add_launch(log->command);
}

/* A child that runs no other program has no banner. */
static struct benchmark *benchmark_of_line(struct log *log)
{
	struct benchmark **process = process_of_line(log);

	if (!*process || (*process)->first)
		*process = add_launch(log->command.len == 0
					      ? log->command
					      : results_format("%s [child]", log->command.at));
	return *process;
}

static void on_signal(struct log *log)
{
	fail_benchmark(benchmark_of_line(log), captured("cause"));
}

static void on_collected(struct log *log)
{
	struct benchmark *benchmark = benchmark_of_line(log);

	if (!line_is_ended(log->reader))
		refuse_line(log->reader, "a whole line");
	add_counts(log, benchmark, captured("counts"));
}

static void on_log_events(struct log *log)
{
	log->events = keep("events");
}

static const struct rule LOG_RULES[] = {
	{ "==(?<pid>\\d+)== Command: (?<command>.*)", .handle = on_command },
	{ "==(?<pid>\\d+)== (?<cause>Process terminating with .*)", .handle = on_signal },
	{ "==\\d+== Events +:(?<events>.*)", .handle = on_log_events },
	{ "==(?<pid>\\d+)== Collected +:(?<counts>.*)", .handle = on_collected },
	{ 0 },
};

void read_callgrind_log(struct reader *reader)
{
	struct log log = { .reader = reader };

	follow_rules(reader, LOG_RULES, &log, NULL);
}
