/*
 * The output of go test -bench. A benchmark's name is printed before it runs and its numbers
 * after, so whatever it prints comes between them. Under -v the name has a line of its own too.
 */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"
#include "common/base/text.h"

#define NAME "(?<name>Benchmark(?![a-z])\\S*+)"
#define NUMBER "(?:[-+]?\\d[\\d.e+-]*+|NaN|[-+]Inf)"

/* A name that starts its line, or that has its tab after output without a line end. */
static const char START[] =
	"(?|^" NAME "(?:\\s*$|(?=\\s+\\d+\\s+\\d))|" NAME "(*SKIP) *\\t)(?<rest>.*)";

/* After the count of iterations: a time, or any unit in Go's exact layout, or a rate. */
static const char RESULT[] = "(?|\\d\\s++(?<pairs>" NUMBER "\\s++ns/op\\b.*)"
			     "|\\d\\t ++(?<pairs>" NUMBER " [^\\s\\d]\\S*+(?:\\t.*)?$)"
			     "|^\\s*\\d++\\s++(?<pairs>" NUMBER "\\s++\\S+/(?:op|s)\\b.*))";
/* Other tools that write Go's format use single blanks, and any unit. */
static const char PLAIN_RESULT[] = "^" NAME " \\d++(?<pairs>(?: " NUMBER " [^\\s\\d]\\S*+)++)$";
static const char DAMAGED_RESULT[] = "\\t[^\\t]*\\sns/op";

static const char VERDICT[] = "--- (?:(?<failed>FAIL)|SKIP): (?<name>\\S+)";
static const char LOGGED[] = "^\\s+(?<text>\\S+\\.go:\\d+: .*)";
static const char CRASH[] = "^(?<text>(?:panic|fatal error|signal): .*|exit status \\d+)";
static const char FRAME[] = "^\\S+?\\.(?<name>Benchmark\\w*+)[.(]";
static const char PACKAGE_END[] = "^(?:ok|(?<failed>FAIL))\\s+(?<name>\\S+)\\s+(?<note>[\\d[(].*)";

enum { LONGEST_EVENT = 1 << 20 };

struct session {
	struct reader *reader;
	struct results *results;
	struct buf package;
	struct buf name;               /* the benchmark that started last */
	bool running;                  /* and has given no result yet */
	bool result_is_due;            /* its name ended in a tab, unlike the heading under -v */
	bool package_has_failure;      /* among the results already */
	struct buf logged, crash;      /* the latest of each since that start */
	struct benchmark *unexplained; /* a failure whose message may follow */
};

static void replace(struct buf *buf, struct view text)
{
	buf->len = 0;
	buf_add(buf, text);
}

static struct benchmark *benchmark_named(struct session *go, struct view name)
{
	struct view full =
		results_format(go->results, "%.*s%s%.*s", VIEW_ARGS(buf_view(&go->package)),
			       go->package.len > 0 ? "." : "", VIEW_ARGS(name));

	return get_benchmark(go->results, full, VIEW(""));
}

static void add_measure(struct session *go, struct sample *sample, double real, struct view unit)
{
	struct view above, below = unit;

	view_split(&below, '/', &above);
	if (view_is(unit, "ns/op"))
		set_value(go->results, sample, TIME_MEASURE, real);
	else if (view_is(unit, "B/op"))
		set_named(go->results, sample, "allocated_bytes", real);
	else if (view_is(unit, "allocs/op"))
		set_named(go->results, sample, "allocation_count", real);
	else if (view_is(unit, "MB/s"))
		set_named(go->results, sample, "bytes_per_s", real * 1e6);
	else {
		struct view name = results_format(
			go->results, "%.*s%s%.*s", VIEW_ARGS(above), below.len > 0 ? " per " : "",
			VIEW_ARGS(view_is(below, "sec") ? VIEW("s") : below));

		set_value(go->results, sample, measure_named(go->results, name), real);
	}
}

/* Whether a file that was cut short could have left this much of one of Go's own units. */
static bool is_cut_unit(struct view unit)
{
	static const char *const units[] = { "ns/op", "B/op", "allocs/op", "MB/s" };

	for (size_t i = 0; i < LENGTH_OF(units); i++)
		if (unit.len < strlen(units[i]) &&
		    view_equal(unit, view_first(view_of(units[i]), unit.len)))
			return true;
	return false;
}

static void on_result(struct session *go, struct view pairs)
{
	struct sample *sample = add_sample(go->results, benchmark_named(go, buf_view(&go->name)));
	struct view number;

	while ((number = view_word(&pairs)).len > 0) {
		struct view unit = view_word(&pairs);
		double real = NAN;

		if (unit.len == 0 ||
		    (!parse_real(number, &real) && !view_is_one_of(number, "NaN +Inf -Inf")))
			die_at_line(go->reader->input, "%s is not a number with a unit",
				    quoted(number));
		if (is_cut_unit(unit) && !line_is_ended(go->reader))
			die_at_line(go->reader->input, "the file ends inside a result");
		add_measure(go, sample, real, unit);
	}
	go->running = false;
	go->crash.len = 0;
}

static void on_start(struct session *go, struct view name)
{
	replace(&go->name, name);
	go->running = true;
	go->logged.len = go->crash.len = 0;
	go->unexplained = NULL;
}

/* What the benchmark logged comes before this line under -v, and otherwise after it. */
static void on_verdict(struct session *go, struct view name, bool failed)
{
	go->running = false;
	go->unexplained = NULL;
	if (failed) {
		struct benchmark *benchmark = benchmark_named(go, name);

		fail_benchmark(go->results, benchmark, buf_view(&go->logged));
		go->unexplained = benchmark;
		go->package_has_failure = true;
	} else if (view_starts_with(name, "Benchmark")) {
		warning("%s: %.*s was skipped", go->reader->input->name, VIEW_ARGS(name));
	}
	go->logged.len = 0;
}

static void on_logged(struct session *go, struct view text)
{
	if (go->unexplained)
		go->unexplained->message = results_keep(go->results, text);
	else
		replace(&go->logged, text);
	go->unexplained = NULL;
}

/* A panic in the first iteration can come before the name is printed, but its stack has it. */
static void on_frame(struct session *go, struct view name)
{
	replace(&go->name, name);
	go->running = true;
}

/* Blames the benchmark that was running, or else the package. */
static void record_crash(struct session *go, struct view package, struct view symptom)
{
	struct view message = go->crash.len > 0 ? buf_view(&go->crash) : symptom;

	if (go->running)
		fail_benchmark(go->results, benchmark_named(go, buf_view(&go->name)), message);
	else if (!go->package_has_failure)
		fail_benchmark(go->results, get_benchmark(go->results, package, VIEW("")), message);
}

/* A run that was killed may have another appended to it. */
static void on_package(struct session *go, struct view name)
{
	if (go->running && go->result_is_due) {
		record_crash(go, name, VIEW("another run starts before its result"));
		go->running = false;
	}
	replace(&go->package, name);
}

static void on_package_end(struct session *go)
{
	struct view note = captured(go->reader, "note");

	if (captured(go->reader, "failed").len > 0)
		record_crash(go, captured(go->reader, "name"),
			     note.at[0] == '[' ? note : VIEW("the package failed"));
	go->package.len = go->name.len = go->logged.len = go->crash.len = 0;
	go->running = go->package_has_failure = false;
	go->unexplained = NULL;
}

static void read_go_line(struct session *go, struct view line)
{
	struct reader *reader = go->reader;

	if (text_matches(reader, line, LOGGED)) {
		on_logged(go, captured(reader, "text"));
		return;
	}
	if (text_matches(reader, line, PLAIN_RESULT)) {
		on_start(go, captured(reader, "name"));
		on_result(go, captured(reader, "pairs"));
		return;
	}
	if (text_matches(reader, line, START)) {
		on_start(go, captured(reader, "name"));
		go->result_is_due = view_find(line, "\t");
		line = captured(reader, "rest");
	}
	if (view_take(&line, "pkg: "))
		on_package(go, view_trim(line));
	else if (view_is(view_trim(line), "PASS"))
		go->running = false;
	else if (text_matches(reader, line, VERDICT))
		on_verdict(go, captured(reader, "name"), captured(reader, "failed").len > 0);
	else if (text_matches(reader, line, PACKAGE_END))
		on_package_end(go);
	else if (go->crash.len == 0 && text_matches(reader, line, CRASH))
		replace(&go->crash, captured(reader, "text"));
	else if (go->crash.len > 0 && !go->running && text_matches(reader, line, FRAME))
		on_frame(go, captured(reader, "name"));
	else if (go->running && text_matches(reader, line, RESULT))
		on_result(go, captured(reader, "pairs"));
	else if (go->running && text_matches(reader, line, DAMAGED_RESULT))
		die_at_line(reader->input, "%s is not a count of iterations and a time",
			    quoted(view_trim(line)));
}

static void end_session(struct session *go)
{
	if (go->running || go->crash.len > 0)
		record_crash(go, view_of(go->reader->input->name),
			     VIEW("the output ends before its result"));
	buf_free(&go->package);
	buf_free(&go->name);
	buf_free(&go->logged);
	buf_free(&go->crash);
}

void read_go_text(struct reader *reader)
{
	struct session go = { .reader = reader, .results = reader->results };

	do
		read_go_line(&go, reader->line);
	while (next_line(reader));
	end_session(&go);
}

/* go test -json wraps the same text, in pieces of at most a line. */
void read_go_events(struct reader *reader)
{
	struct session go = { .reader = reader, .results = reader->results };
	struct buf line = { 0 };

	do {
		struct view event = reader->line;

		if (!view_starts_with(event, "{"))
			continue;
		if (line.len + event.len > LONGEST_EVENT)
			die_at_line(reader->input, "a line is longer than %d MiB",
				    LONGEST_EVENT >> 20);
		buf_add(&line, member_text(reader, parse_json(reader, &event), "Output"));
		if (view_ends_with(buf_view(&line), "\n")) {
			read_go_line(&go, view_first(buf_view(&line), line.len - 1));
			line.len = 0;
		}
	} while (next_line(reader));
	read_go_line(&go, buf_view(&line));
	end_session(&go);
	buf_free(&line);
}
