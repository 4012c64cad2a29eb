/* The output of perf stat: its reports, intervals and events. perf_count.c reads each count. */
#include <ctype.h>
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"
#include "cmd/bench-to-tsv/perf_count.h"

static const char HEADING[] =
	"^ *Performance counter stats for [^']*'(?<command>.*?)(?:'(?: \\(\\d+ runs\\))?:)? *$";
static const char SECONDS[] = "^ *(?<seconds>\\d[\\d.,]*+)(?: \\+- \\S+)? seconds "
			      "(?<kind>time elapsed|user|sys)";
static const char TABLE_ROW[] = "^ *(?<seconds>\\d[\\d.,]*+) \\([-+][\\d.,]+\\) #";
static const char INTERVAL_HEADING[] = "^# +time .* counts +unit +events";
static const char FILE_HEADING[] = "^# started on ";

/* What comes before the counts of a command that a signal ended. */
static const char SIGNAL[] =
	"^\\S+: (?:Segmentation fault|Aborted|Killed|Terminated|Bus error"
	"|Illegal instruction|Floating point exception|Trace/breakpoint trap)$";

static const struct {
	const char *event, *measure;
} TIME_EVENTS[] = {
	{ "duration_time", "time_ns" },
	{ "user_time", "user_ns" },
	{ "system_time", "sys_ns" },
};

struct session {
	struct reader *reader;
	struct results *results;
	struct view command;
	struct view signal;       /* which ended the command whose counts follow */
	bool in_report;           /* between the heading and the elapsed time */
	bool in_table;            /* of --table */
	double stamp, last_stamp; /* the end of the current interval, and of the one before; or 0 */
};

static struct benchmark *benchmark_of_part(struct session *perf, struct view part,
					   struct view cgroup)
{
	struct buf name = { 0 };
	struct benchmark *benchmark;

	buf_add(&name, perf->command);
	if (part.len > 0) /* -j gives a CPU's bare number */
		buf_printf(&name, " [%s%.*s]", parse_uint(part, &(uint64_t){ 0 }) ? "CPU" : "",
			   VIEW_ARGS(part));
	if (cgroup.len > 0)
		buf_printf(&name, " [%.*s]", VIEW_ARGS(cgroup));
	benchmark = get_benchmark(perf->results, buf_view(&name), VIEW(""));
	buf_free(&name);
	if (perf->signal.len > 0)
		fail_benchmark(perf->results, benchmark, perf->signal);
	return benchmark;
}

static struct benchmark *whole_command(struct session *perf)
{
	return benchmark_of_part(perf, VIEW(""), VIEW(""));
}

/* Old versions give a clock's milliseconds no unit, and some new ones its nanoseconds. */
static void convert_to_nanoseconds(struct perf_count *count)
{
	bool is_clock = view_starts_with(count->event, "task-clock") ||
			view_starts_with(count->event, "cpu-clock");

	if (is_clock && count->unit.len == 0)
		count->unit = count->value == floor(count->value) ? VIEW("ns") : VIEW("msec");
	if (isnan(nanoseconds_in(count->unit)))
		return;
	count->value *= nanoseconds_in(count->unit);
	count->unit = VIEW("ns");
}

static size_t measure_of_event(struct results *results, const struct perf_count *count)
{
	struct buf name = { 0 };
	size_t measure;

	for (size_t i = 0; i < LENGTH_OF(TIME_EVENTS); i++)
		if (view_starts_with(count->event, TIME_EVENTS[i].event))
			return measure_named(results, view_of(TIME_EVENTS[i].measure));
	buf_printf(&name, "%.*s %.*s", VIEW_ARGS(count->event), VIEW_ARGS(count->unit));
	for (size_t i = 0; i < name.len; i++) /* so that dTLB and MiB stay one word */
		name.at[i] = (char)tolower((unsigned char)name.at[i]);
	measure = measure_named(results, buf_view(&name));
	buf_free(&name);
	return measure;
}

static bool has_measure(const struct sample *sample, size_t measure)
{
	for (const struct value *value = sample->values; value; value = value->next)
		if (value->measure == measure)
			return true;
	return false;
}

static void start_interval(struct session *perf, double stamp)
{
	end_run(perf->results);
	perf->last_stamp = stamp > perf->stamp ? perf->stamp : 0;
	perf->stamp = stamp;
}

/* Without headings, only an event that comes again shows that another run has begun. */
static void on_count(struct session *perf, struct perf_count count)
{
	struct benchmark *benchmark;
	size_t measure;

	if (count.stamp == 0 && perf->stamp > 0) /* --summary, which repeats the intervals' sum */
		return;
	if (count.stamp != perf->stamp)
		start_interval(perf, count.stamp);
	convert_to_nanoseconds(&count);
	measure = measure_of_event(perf->results, &count);
	benchmark = benchmark_of_part(perf, count.part, count.cgroup);
	if (!benchmark->first || has_measure(benchmark->last, measure))
		add_sample(perf->results, benchmark);
	set_value(perf->results, benchmark->last, measure, count.value);
	if (count.stamp > 0 && !benchmark->shared.values)
		set_value(perf->results, &benchmark->shared, TIME_MEASURE,
			  round((count.stamp - perf->last_stamp) * 1e9));
}

static void on_seconds(struct session *perf)
{
	struct benchmark *benchmark = whole_command(perf);
	struct view kind = captured(perf->reader, "kind");
	double time_ns = captured_real(perf->reader, "seconds") * 1e9;

	if (!benchmark->first)
		add_sample(perf->results, benchmark);
	if (view_is(kind, "time elapsed"))
		set_value(perf->results, &benchmark->shared, TIME_MEASURE, time_ns);
	else
		set_named(perf->results, &benchmark->shared,
			  view_is(kind, "user") ? "user_ns" : "sys_ns", time_ns);
	perf->in_report = false;
}

/* The table has each run's time. The counts above it are means, which all runs share. */
static void on_table_row(struct session *perf)
{
	struct benchmark *benchmark = whole_command(perf);

	if (!perf->in_table && benchmark->first) {
		benchmark->shared.values = benchmark->first->values;
		benchmark->first = NULL;
	}
	perf->in_table = true;
	add_timing(perf->results, benchmark, captured_real(perf->reader, "seconds") * 1e9);
}

static void end_report(struct session *perf)
{
	if (perf->in_report)
		fail_benchmark(perf->results, whole_command(perf),
			       VIEW("the counts end before the elapsed time"));
	if (perf->results->benchmarks.len > perf->results->run_start)
		perf->signal = VIEW("");
	end_run(perf->results);
	perf->in_report = perf->in_table = false;
}

static void read_perf_line(struct session *perf)
{
	struct reader *reader = perf->reader;
	bool in_summary = perf->stamp > 0;
	struct perf_count count;

	if (line_matches(reader, FILE_HEADING)) {
		end_report(perf);
		perf->stamp = 0;
	} else if (line_matches(reader, SIGNAL)) {
		end_report(perf);
		perf->signal = results_keep(perf->results, reader->line);
	} else if (!in_summary && line_matches(reader, HEADING)) {
		end_report(perf);
		perf->command = results_keep(perf->results, captured(reader, "command"));
		perf->in_report = true;
	} else if (line_matches(reader, SECONDS)) {
		if (!in_summary)
			on_seconds(perf);
	} else if (perf->in_report && line_matches(reader, TABLE_ROW)) {
		on_table_row(perf);
	} else if (read_perf_count(reader, perf->in_report, &count)) {
		on_count(perf, count);
	}
}

bool starts_perf_stat(struct reader *reader)
{
	return line_matches(reader, HEADING) || line_matches(reader, INTERVAL_HEADING) ||
	       line_matches(reader, FILE_HEADING) || line_matches(reader, SIGNAL) ||
	       looks_like_perf_record(reader);
}

void read_perf_stat(struct reader *reader)
{
	struct session perf = { .reader = reader,
				.results = reader->results,
				.command = VIEW("perf stat") };

	do
		read_perf_line(&perf);
	while (next_line(reader));
	end_report(&perf);
}
