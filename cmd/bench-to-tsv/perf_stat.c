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

/* What psignal prints before the counts of a command that a signal ended, in glibc and musl. */
static const char SIGNAL[] =
	"^\\S+: (?:Hangup|Interrupt|Quit|Illegal instruction|Trace/breakpoint trap|Aborted|Bus "
	"error"
	"|Floating point exception|Arithmetic exception|Killed|User defined signal [12]"
	"|Segmentation fault|Broken pipe|Alarm clock|Terminated|Stack fault|CPU time limit exceeded"
	"|File size limit exceeded|Virtual timer expired|Profiling timer expired|I/O possible"
	"|Power failure|Bad system call|(?:Real-time|Unknown) signal \\d+|RT\\d+)$";

static const struct {
	const char *event, *measure;
} TIME_EVENTS[] = {
	{ "duration_time", "time_ns" },
	{ "user_time", "user_ns" },
	{ "system_time", "sys_ns" },
};

struct session {
	struct reader *reader;
	struct view command;
	struct view signal;       /* which ended the command whose counts follow */
	bool in_report;           /* between the heading and the elapsed time */
	bool has_heading;         /* and so the counts are of one run */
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
	benchmark = get_benchmark(results_take(&name), VIEW(""));
	if (perf->signal.len > 0)
		fail_benchmark(benchmark, perf->signal);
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

static struct measure *measure_of_event(const struct perf_count *count)
{
	struct buf name = { 0 }, lower = { 0 };
	struct measure *measure;

	for (size_t i = 0; i < LENGTH_OF(TIME_EVENTS); i++)
		if (view_starts_with(count->event, TIME_EVENTS[i].event))
			return own_measure(TIME_EVENTS[i].measure);
	buf_printf(&name, "%.*s %.*s", VIEW_ARGS(count->event), VIEW_ARGS(count->unit));
	for (size_t i = 0; i < name.len; i++) /* so that dTLB and MiB stay one word */
		buf_add_char(&lower, (char)tolower((unsigned char)name.at[i]));
	measure = counter_measure(buf_view(&name), results_take(&lower));
	/* The S of cycles:S is no unit. */
	measure->traits = schema_traits(results_format("x_%.*s", VIEW_ARGS(count->unit)), VIEW(""));
	buf_free(&name);
	return measure;
}

/* A number that samples with the same events have in common. */
static uint64_t events_of(const struct sample *sample)
{
	uint64_t events = 0;

	for (const struct value *value = sample->values; value; value = value->next)
		events = events * 1000003 + (uintptr_t)value->measure;
	return events;
}

/*
 * on_count starts a sample whenever an event comes again, but an event that is in two groups is
 * printed twice in one run. Without a heading, a new run is one that repeats the same events.
 */
static void join_repeats(struct benchmark *benchmark, bool is_one_run)
{
	struct sample *run = benchmark->first;
	uint64_t opening = events_of(run), previous = opening;

	for (struct sample *next = run->next; next; next = run->next) {
		uint64_t events = events_of(next);

		if (!is_one_run && (events == opening || events == previous)) {
			next->fork = run->fork + 1;
			run = next;
			opening = events;
		} else {
			for (const struct value *value = next->values; value; value = value->next) {
				const struct value *first = find_value(run, value->measure);

				if (!first || isnan(first->real))
					set_value(run, value->measure, value->real);
			}
			run->next = next->next;
		}
		previous = events;
	}
	benchmark->last = run;
}

static void end_counts(struct session *perf)
{
	FOR_EACH (benchmark, current_run())
		if (!perf->in_table && (*benchmark)->first)
			join_repeats(*benchmark, perf->has_heading || perf->stamp > 0);
}

/* The intervals of one run are of one launch. */
static void start_interval(struct session *perf, double stamp)
{
	end_counts(perf);
	perf->last_stamp = stamp > perf->stamp ? perf->stamp : 0;
	perf->stamp = stamp;
	if (perf->last_stamp > 0)
		end_interval();
	else
		end_run();
}

static void on_count(struct session *perf, struct perf_count count)
{
	struct benchmark *benchmark;
	struct measure *measure;

	if (count.stamp == 0 && perf->stamp > 0) /* --summary, which repeats the intervals' sum */
		return;
	if (count.stamp != perf->stamp)
		start_interval(perf, count.stamp);
	convert_to_nanoseconds(&count);
	measure = measure_of_event(&count);
	benchmark = benchmark_of_part(perf, count.part, count.cgroup);
	if (!benchmark->first || find_value(benchmark->last, measure))
		add_sample(benchmark);
	set_value(benchmark->last, measure, count.value);
	if (count.stamp > 0 && !benchmark->once.values)
		set_value(&benchmark->once, time_measure(),
			  round((count.stamp - perf->last_stamp) * 1e9));
}

static void on_seconds(struct session *perf)
{
	struct benchmark *benchmark = whole_command(perf);
	struct view kind = captured("kind");
	double time_ns = captured_real("seconds") * 1e9;

	if (!benchmark->first)
		add_sample(benchmark);
	if (view_is(kind, "time elapsed"))
		set_value(&benchmark->once, time_measure(), time_ns);
	else
		set_own(&benchmark->once, view_is(kind, "user") ? "user_ns" : "sys_ns", time_ns);
	perf->in_report = false;
}

/* The table has each run's time. The counts above it are means, and so measured once. */
static void on_table_row(struct session *perf)
{
	struct benchmark *benchmark = whole_command(perf);

	if (!perf->in_table && benchmark->first) {
		end_counts(perf);
		benchmark->once.values = benchmark->first->values;
		benchmark->first = NULL;
	}
	perf->in_table = true;
	benchmark->fork++;
	add_timing(benchmark, captured_real("seconds") * 1e9);
}

static void end_report(struct session *perf)
{
	if (perf->in_report)
		fail_benchmark(whole_command(perf), VIEW("the counts end before the elapsed time"));
	if (current_run().len > 0)
		perf->signal = VIEW("");
	end_counts(perf);
	end_run();
	perf->in_report = perf->in_table = perf->has_heading = false;
}

static void read_perf_line(struct session *perf)
{
	struct reader *reader = perf->reader;
	bool in_summary = perf->stamp > 0;
	struct perf_count count;

	if (line_matches(reader, FILE_HEADING)) {
		end_report(perf);
		perf->stamp = 0;
		perf->has_heading = true;
	} else if (line_matches(reader, SIGNAL)) {
		if (perf->stamp > 0) /* the intervals came while it ran */
			fail_benchmark(whole_command(perf), reader->line);
		end_report(perf);
		perf->signal = results_keep(reader->line);
	} else if (!in_summary && line_matches(reader, HEADING)) {
		end_report(perf);
		perf->command = kept("command");
		perf->in_report = perf->has_heading = true;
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
	       line_matches(reader, FILE_HEADING) || looks_like_perf_record(reader);
}

void read_perf_stat(struct reader *reader)
{
	struct session perf = { .reader = reader, .command = VIEW("perf stat") };

	FOR_FIELDS (line, buf_view(&reader->preface), '\n')
		if (text_matches(line, SIGNAL))
			perf.signal = results_keep(line);
	do
		read_perf_line(&perf);
	while (next_line(reader));
	end_report(&perf);
}
