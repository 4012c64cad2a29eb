/*
 * perf stat, as plain text, -x and -j (tools/perf/util/stat-display.c). It quotes nothing and
 * prints numbers by locale, so that its CSV and JSON are often neither. Patterns read all three.
 */
#include <ctype.h>
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"
#include "common/base/text.h"

#define SEP "[,;|\\t]"
#define STAMP "(?<stamp>\\d+\\.\\d{9})"
#define ABSENT "<not (?:counted|supported)>"
#define CORES "[SN]\\d+(?:-[A-Z]+\\d+)*"
#define THREAD "\\S.{0,63}?-\\d+"

static const char PLAIN_COUNT[] = "^ *+(?:" STAMP " ++)?(?:(?|(?<part>CPU\\d+)|(?<part>" CORES
				  ") +\\d+|(?<part>" THREAD ")) ++)??"
				  "(?<count>" ABSENT "|\\d++(?:[.,'\\x{2019}\\h]\\d++)*+)"
				  "(?: (?<unit>[A-Za-z]++))?"
				  " ++(?<event>[A-Za-z]\\S*+)(?: \\(msec\\))?(?: "
				  "++(?<cgroup>[^\\s#(\\[]\\S*+))? *+(?:[#(\\[]|$)";

static const char CSV_COUNT[] =
	"^ *+(?:(?:" STAMP "|summary)" SEP ")?"
	"(?:(?|(?<part>CPU\\d+)|(?<part>" CORES ")" SEP "\\d+|(?<part>" THREAD "))" SEP ")??"
	"(?<count>" ABSENT "|\\d++(?:[.,]\\d++)?)" SEP "(?<unit>[A-Za-z]*+)" SEP
	"(?<event>[A-Za-z][^,;|\\t/]*+(?:/[^/]*+/\\w*+)?)"
	"(?:" SEP "(?<cgroup>[^,;|\\t]*+))??"
	"(?:" SEP "\\d++[.,]\\d++%)?" SEP "\\d++" SEP "\\d++[.,]\\d\\d(?:" SEP "|$)";

static const char JSON_COUNT[] =
	"^\\{(?:\"interval\" ?: ?" STAMP ", ?)?"
	"(?:\"\\w+\" ?: ?\"(?<part>.{1,80}?)\",? ?(?:\"[\\w-]+\" ?: ?\\d+, ?)?)??"
	"\"counter-value\" ?: ?\"(?<count>[^\"]++)\", ?\"unit\" ?: ?\"(?<unit>[^\"]*+)\", ?"
	"\"event\" ?: ?\"(?<event>[^\"]++)\"(?:, ?\"cgroup\" ?: ?\"(?<cgroup>[^\"]*+)\")?.*\\} *$";

/* What is left of a count's line when none of the above reads it. */
static const char DAMAGED_COUNT[] = PERF_CSV_LINE "|"
						  "\"counter-value\"|^\\{\"interval\"(?!.*\\} *$)"
						  "|^ *(?:[\\d.]++" SEP ")?(?:[\\d.]++|" ABSENT
						  ")" SEP "(?:msec|ns|)" SEP "[A-Za-z]";

static const char HEADING[] =
	"^ *Performance counter stats for [^']*'(?<command>.*?)(?:'(?: \\(\\d+ runs\\))?:)? *$";
static const char SECONDS[] = "^ *(?<seconds>\\d[\\d.,]*+)(?: \\+- \\S+)? seconds "
			      "(?<kind>time elapsed|user|sys)";
static const char TABLE_ROW[] = "^ *(?<seconds>\\d[\\d.,]*+) \\([-+][\\d.,]+\\) #";
static const char SIGNAL[] = PERF_SIGNAL_LINE;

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

/* A count has 0, 2 or 6 decimals. */
static double parse_count(const struct session *perf, struct view text)
{
	double count = NAN;

	if (!view_starts_with(text, "<not") && !parse_any_locale(text, &count))
		die_at_line(perf->reader->input, "%s is not a count", quoted(text));
	return count;
}

/* The event's measure. Times become nanoseconds. */
static size_t measure_of_event(struct session *perf, struct view event, struct view unit,
			       double *count)
{
	static const struct {
		const char *event, *measure;
	} times[] = { { "duration_time", "time_ns" },
		      { "user_time", "user_ns" },
		      { "system_time", "sys_ns" } };
	char lower[200];
	size_t len = MIN(event.len, sizeof lower);

	for (size_t i = 0; i < LENGTH_OF(times); i++)
		if (view_starts_with(event, times[i].event))
			return measure_named(perf->results, view_of(times[i].measure));
	/* Old versions give a clock's milliseconds no unit, and some new ones its nanoseconds. */
	if (unit.len == 0 &&
	    (view_starts_with(event, "task-clock") || view_starts_with(event, "cpu-clock")))
		unit = *count == floor(*count) ? VIEW("ns") : VIEW("msec");
	if (!isnan(nanoseconds_in(unit))) {
		*count *= nanoseconds_in(unit);
		unit = VIEW("ns");
	}
	for (size_t i = 0; i < len; i++) /* dTLB is one word */
		lower[i] = (char)tolower((unsigned char)event.at[i]);
	return measure_named(perf->results, results_format(perf->results, "%.*s %.*s", (int)len,
							   lower, VIEW_ARGS(unit)));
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
static void on_count(struct session *perf)
{
	struct reader *reader = perf->reader;
	double stamp = captured(reader, "stamp").len > 0 ? captured_real(reader, "stamp") : 0;
	double count = parse_count(perf, captured(reader, "count"));
	struct benchmark *benchmark;
	size_t measure;

	if (stamp == 0 && perf->stamp > 0) /* --summary, which repeats the intervals' sum */
		return;
	if (stamp != perf->stamp)
		start_interval(perf, stamp);
	measure =
		measure_of_event(perf, captured(reader, "event"), captured(reader, "unit"), &count);
	benchmark = benchmark_of_part(perf, captured(reader, "part"), captured(reader, "cgroup"));
	if (!benchmark->first || has_measure(benchmark->last, measure))
		add_sample(perf->results, benchmark);
	set_value(perf->results, benchmark->last, measure, count);
	if (stamp > 0 && !benchmark->shared.values)
		set_value(perf->results, &benchmark->shared, TIME_MEASURE,
			  round((stamp - perf->last_stamp) * 1e9));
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

	if (view_starts_with(reader->line, "# started on ")) {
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
	} else if (line_matches(reader, JSON_COUNT) || line_matches(reader, CSV_COUNT)) {
		on_count(perf);
	} else if (line_matches(reader, PLAIN_COUNT)) {
		if (perf->in_report ||
		    captured(reader, "stamp").len > 0) /* not the command's output */
			on_count(perf);
	} else if (line_matches(reader, DAMAGED_COUNT) ||
		   (perf->in_report && line_matches(reader, "^ *\\d[\\d.,]* +[A-Za-z]"))) {
		die_at_line(reader->input, "%s is not a count as perf stat prints it",
			    quoted(view_trim(reader->line)));
	}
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
