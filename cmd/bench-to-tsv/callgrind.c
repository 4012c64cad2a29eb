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
	struct results *results;
	struct view command, events, pid;
	struct view part, thread, summary;
	bool has_totals; /* callgrind's summary comes before the costs, and its totals after them */
	bool is_open;    /* events have been named, and not yet summed up */
};

static size_t measure_of(struct results *results, struct view event)
{
	for (size_t i = 0; i < LENGTH_OF(EVENTS); i++)
		if (view_is(event, EVENTS[i].event))
			return own_measure(&results->measures, view_of(EVENTS[i].column));
	return counter_measure(&results->measures, event, event);
}

/* Adds to what the process has so far. Zeros at the end of the list may be left out. */
static void add_counts(struct log *log, struct benchmark *benchmark, struct view counts)
{
	struct sample *sample =
		benchmark->first ? benchmark->last : add_sample(log->results, benchmark);
	bool is_idle = !text_matches(log->reader, counts, "[1-9]");
	struct view events = log->events;

	if (events.len == 0)
		die_at_line(log->reader->input, "no line before these totals names their events");
	for (struct view event; (event = view_word(&events)).len > 0;) {
		size_t measure = measure_of(log->results, event);
		const struct value *before = find_value(sample, measure);
		struct view word = view_word(&counts);
		uint64_t count = 0;

		if (word.len > 0 && !parse_uint(word, &count))
			die_at_line(log->reader->input, "%s is not a count", quoted(word));
		if (!is_idle)
			set_value(log->results, sample, measure,
				  (double)count + (before ? before->real : 0));
	}
	if (view_word(&counts).len > 0)
		die_at_line(log->reader->input, "there are more totals than events");
	log->is_open = false;
}

static struct view keep(struct log *log, const char *group)
{
	return results_keep(log->results, view_trim(captured(log->reader, group)));
}

static struct benchmark *add_launch(struct log *log, struct view command)
{
	end_run(log->results);
	return add_benchmark(log->results, command.len > 0 ? command : VIEW("callgrind"), VIEW(""));
}

/*
 * A process may dump its parts and threads to several files, which add up to one sample. A part
 * that comes again is from another launch, as when containers give each the same pid.
 */
static struct benchmark *benchmark_of_part(struct log *log)
{
	struct results *results = log->results;
	struct view process =
		results_keep(results, results_format(results, "callgrind %.*s %.*s",
						     VIEW_ARGS(log->pid), VIEW_ARGS(log->command)));
	struct view part = results_format(results, "%s\n%.*s %.*s", process.at,
					  VIEW_ARGS(log->part), VIEW_ARGS(log->thread));
	struct benchmark *benchmark = *marked_benchmark(results, process);

	if (!benchmark || *marked_benchmark(results, part) == benchmark)
		benchmark = add_launch(log, log->command);
	*marked_benchmark(results, process) = benchmark;
	*marked_benchmark(results, part) = benchmark;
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
	struct view key = captured(log->reader, "key");

	if (view_is(key, "creator"))
		log->has_totals = view_find(captured(log->reader, "value"), "callgrind");
	else if (view_is(key, "pid"))
		log->pid = keep(log, "value");
	else if (view_is(key, "cmd"))
		log->command = keep(log, "value");
	else if (view_is(key, "part"))
		log->part = keep(log, "value");
	else if (view_is(key, "thread"))
		log->thread = keep(log, "value");
}

static void on_events(struct log *log)
{
	require_totals(log);
	log->events = keep(log, "events");
	log->summary = VIEW("");
	log->is_open = true;
}

/* Without its line end, only the summary can show that a total has all of its digits. */
static void on_totals(struct log *log)
{
	struct view counts = keep(log, "counts");

	if (!line_is_ended(log->reader) && (log->summary.len == 0 || counts.len < log->summary.len))
		refuse_line(log->reader, "a whole line");
	if (log->is_open || log->events.len == 0)
		add_counts(log, benchmark_of_part(log), counts);
}

static void on_summary(struct log *log)
{
	if (log->has_totals)
		log->summary = keep(log, "counts");
	else
		on_totals(log);
}

static const char HEADER[] = "^(?<key>creator|pid|cmd|part|thread):(?<value>.*)";

static const struct rule PROFILE_RULES[] = {
	{ false, HEADER, on_header },
	{ false, "^events:(?<events>.*)", on_events },
	{ false, "^summary:(?<counts>.*)", on_summary },
	{ false, "^totals:(?<counts>.*)", on_totals },
	{ 0 },
};

void read_callgrind_profile(struct reader *reader)
{
	struct log log = { .reader = reader, .results = reader->results };

	for (struct view rest = buf_view(&reader->preface), line; view_split(&rest, '\n', &line);)
		if (text_matches(reader, line, HEADER))
			on_header(&log);
	follow_rules(reader, PROFILE_RULES, &log, &(struct benchmark *){ NULL });
	log.is_open |= log.events.len == 0;
	require_totals(&log);
}

/* With --trace-children, the lines of several processes are mixed. */
static struct benchmark **process_of_line(struct log *log)
{
	struct view mark =
		results_format(log->results, "==%.*s== %s", VIEW_ARGS(captured(log->reader, "pid")),
			       log->reader->input->name);

	return marked_benchmark(log->results, mark);
}

/* After exec, only the new program is counted. */
static void on_command(struct log *log)
{
	struct benchmark **process = process_of_line(log);

	if (*process && !(*process)->first && (*process)->status == STATUS_PASS)
		(*process)->dropped = true;
	log->command = keep(log, "command");
	*process = add_launch(log, log->command);
}

/* A child that runs no other program has no banner. */
static struct benchmark *benchmark_of_line(struct log *log)
{
	struct benchmark **process = process_of_line(log);

	if (!*process || (*process)->first)
		*process = add_launch(
			log, log->command.len == 0
				     ? log->command
				     : results_format(log->results, "%s [child]", log->command.at));
	return *process;
}

static void on_signal(struct log *log)
{
	fail_benchmark(log->results, benchmark_of_line(log), captured(log->reader, "cause"));
}

static void on_collected(struct log *log)
{
	struct benchmark *benchmark = benchmark_of_line(log);

	if (!line_is_ended(log->reader))
		refuse_line(log->reader, "a whole line");
	add_counts(log, benchmark, captured(log->reader, "counts"));
}

static void on_log_events(struct log *log)
{
	log->events = keep(log, "events");
}

static const struct rule LOG_RULES[] = {
	{ false, "==(?<pid>\\d+)== Command: (?<command>.*)", on_command },
	{ false, "==(?<pid>\\d+)== (?<cause>Process terminating with .*)", on_signal },
	{ false, "==\\d+== Events +:(?<events>.*)", on_log_events },
	{ false, "==(?<pid>\\d+)== Collected +:(?<counts>.*)", on_collected },
	{ 0 },
};

void read_callgrind_log(struct reader *reader)
{
	struct log log = { .reader = reader, .results = reader->results };

	follow_rules(reader, LOG_RULES, &log, &(struct benchmark *){ NULL });
}
