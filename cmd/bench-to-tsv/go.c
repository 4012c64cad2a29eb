/*
 * The output of go test -bench. A benchmark's name is printed before it runs and its numbers
 * after, so whatever it prints comes between them. Under -v the name has a line of its own too.
 */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"

#define NAME "(?<name>Benchmark(?![a-z])\\S*+)"
#define NUMBER "(?:[-+]?\\d[\\d.e+-]*+|NaN|[-+]Inf)"

/* A name that starts its line, or that has its tab after output without a line end. */
static const char START[] = "(?|^" NAME "(?:\\s*$|(?=\\s+\\d+\\s+(?:" NUMBER
			    "|\\S+\\s+ns/op)))|" NAME "(*SKIP) *\\t)(?<rest>.*)";

/* Any blanks separate the fields of a result, and a unit is any word but a number. */
#define UNIT "(?!" NUMBER "(?:\\s|$))\\S++"
static const char RESULT[] =
	"^\\s*+(?<count>\\d++)(?<pairs>(?:\\s++" NUMBER "\\s++" UNIT ")++)\\s*$";

/* Among a benchmark's own output, it takes a time, Go's exact layout or a rate to be one. */
static const char LATE_RESULT[] =
	"(?|(?<!\\d)(?<count>\\d++)\\s++(?<pairs>" NUMBER "\\s++ns/op\\b.*)"
	"|(?<!\\d)(?<count>\\d++)\\t ++(?<pairs>" NUMBER " " UNIT "(?:\\t.*)?$)"
	"|^\\s*(?<count>\\d++)\\s++(?<pairs>" NUMBER "\\s++\\S+/(?:op|s)\\b.*))";
static const char DAMAGED_RESULT[] = "\\t[^\\t]*\\sns/op|^\\s*\\d+\\s.*\\sns/op";
static const char DIRECTION[] = "^Unit\\s+(?<unit>\\S+)\\s.*\\bbetter=(?:(?<higher>higher)|lower)";

/* The go command, the runtime and make start their messages in the same way. */
static const char SETTING[] = "^(?!(?:go|panic|signal|testing|warning|error|make\\S*):)"
			      "(?<key>\\p{Ll}[^\\s\\p{Lu}:]*+):(?<value>\\s.*|$)";
enum { LONGEST_SETTINGS = 16 << 10 };

static const char VERDICT[] = "--- (?:(?<failed>FAIL)|SKIP): (?<name>\\S+)";
static const char LOGGED[] = "^\\s+(?<text>\\S+\\.go:\\d+: .*)";
static const char CRASH[] = "^(?<text>(?:panic|fatal error|signal): .*|exit status \\d+)";
static const char FRAME[] = "^\\S+?\\.(?<name>Benchmark\\w*+)[.(]";
static const char PACKAGE_END[] = "^(?:ok|(?<failed>FAIL))\\s+(?<name>\\S+)\\s+(?<note>[\\d[(].*)";

struct session {
	struct reader *reader;
	struct buf package;
	struct buf settings; /* KEY=VALUE lines, each of which holds until its key is set again */
	struct view kept_settings;
	struct intern printed_keys; /* by a running benchmark, and so also during its trial run */
	struct buf name;            /* the benchmark that started last */
	bool running;               /* and has given no result yet */
	bool result_is_due;         /* its name ended in a tab, unlike the heading under -v */
	bool is_in_message;         /* of b.Log */
	bool package_has_failure;   /* among the results already */
	struct buf logged, crash;   /* the latest of each since that start */
	struct benchmark *unexplained; /* a failure whose message may follow */
};

static struct benchmark *benchmark_named(struct session *go, struct view name)
{
	struct view full = results_format("%.*s%s%.*s", VIEW_ARGS(buf_view(&go->package)),
					  go->package.len > 0 ? "." : "", VIEW_ARGS(name));
	struct benchmark *benchmark = get_benchmark(full, VIEW(""));

	if (!view_equal(go->kept_settings, buf_view(&go->settings)))
		go->kept_settings = results_keep(buf_view(&go->settings));
	benchmark->settings = go->kept_settings;
	return benchmark;
}

static const struct {
	const char *unit, *column;
} OWN_UNITS[] = {
	{ "ns/op", "time_ns" },
	{ "B/op", "allocated_bytes" },
	{ "allocs/op", "allocation_count" },
	{ "MB/s", "bytes_per_s" },
};

static struct measure *measure_of_unit(struct view unit)
{
	struct view above, below = unit;

	for (size_t i = 0; i < LENGTH_OF(OWN_UNITS); i++)
		if (view_is(unit, OWN_UNITS[i].unit))
			return own_measure(OWN_UNITS[i].column);
	view_split(&below, '/', &above);
	return counter_measure(unit,
			       results_format("%.*s%s%.*s", VIEW_ARGS(above),
					      below.len > 0 ? " per " : "", VIEW_ARGS(below)));
}

/* Whether a file that was cut short could have left this much of one of Go's own units. */
static bool is_cut_unit(struct view unit)
{

	for (size_t i = 0; i < LENGTH_OF(OWN_UNITS); i++)
		if (unit.len < strlen(OWN_UNITS[i].unit) &&
		    view_equal(unit, view_first(view_of(OWN_UNITS[i].unit), unit.len)))
			return true;
	return false;
}

/* A benchmark that skips itself after its trial run is reported with 0 iterations. */
static void on_result(struct session *go)
{
	struct benchmark *benchmark = benchmark_named(go, buf_view(&go->name));
	struct sample *sample = add_sample(benchmark);
	struct view pairs = captured("pairs"), number;

	if (captured_real("count") == 0) {
		set_outcome(benchmark, STATUS_SKIP,
			    go->logged.len > 0 ? buf_view(&go->logged)
					       : VIEW("it ran 0 iterations"));
		go->unexplained = benchmark->status == STATUS_SKIP ? benchmark : NULL;
	}
	while ((number = view_word(&pairs)).len > 0) {
		struct view unit = view_word(&pairs);
		double real = NAN;

		if (unit.len == 0 ||
		    (!parse_real(number, &real) && !view_is_one_of(number, "NaN +Inf -Inf")))
			die_at_line(go->reader->input, "%s is not a number with a unit",
				    quoted(number));
		if (real == 0 && view_is(unit, "ns/op") && benchmark->status == STATUS_PASS)
			set_outcome(benchmark, STATUS_ERROR,
				    VIEW("its time is rounded to 0; does it loop b.N times?"));
		if (is_cut_unit(unit) && !line_is_ended(go->reader))
			die_at_line(go->reader->input, "the file ends inside a result");
		set_value(sample, measure_of_unit(unit), view_is(unit, "MB/s") ? real * 1e6 : real);
	}
	go->running = false;
	go->crash.len = 0;
}

/* No name that ended in a tab goes without its result. */
static void end_running(struct session *go, struct view symptom)
{
	if (go->running && go->result_is_due)
		fail_benchmark(benchmark_named(go, buf_view(&go->name)),
			       go->crash.len > 0 ? buf_view(&go->crash) : symptom);
	go->running = false;
}

static void on_start(struct session *go, struct view name)
{
	end_running(go, VIEW("its result is not in the output"));
	buf_set(&go->name, name);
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

		fail_benchmark(benchmark, buf_view(&go->logged));
		go->unexplained = benchmark;
		go->package_has_failure = true;
	} else if (view_starts_with(name, "Benchmark")) {
		warning("%s: %.*s was skipped", go->reader->input->name, VIEW_ARGS(name));
	}
	go->logged.len = 0;
}

/* The last line is the cause, as from b.Fatal. */
static void on_logged(struct session *go, struct view text)
{
	if (go->unexplained)
		go->unexplained->message = results_keep(text);
	else
		buf_set(&go->logged, text);
}

/* A panic in the first iteration can come before the name is printed, but its stack has it. */
static void on_frame(struct session *go, struct view name)
{
	buf_set(&go->name, name);
	go->running = true;
}

/* Blames the benchmark that was running, or else the package. */
static void record_crash(struct session *go, struct view package, struct view symptom)
{
	struct view message = go->crash.len > 0 ? buf_view(&go->crash) : symptom;

	if (go->running)
		fail_benchmark(benchmark_named(go, buf_view(&go->name)), message);
	else if (!go->package_has_failure)
		fail_benchmark(get_benchmark(package, VIEW("")), message);
}

/* Returns whether that changed anything. An empty value removes the setting. */
static bool change_setting(struct session *go, struct view key, struct view value)
{
	struct view rest = buf_view(&go->settings), line;
	struct buf changed = { 0 };

	while (view_split(&rest, '\n', &line) && line.len > 0 &&
	       !(view_equal(view_first(line, key.len), key) && line.at[key.len] == '='))
		buf_printf(&changed, "%.*s\n", VIEW_ARGS(line));
	if (value.len > 0)
		buf_printf(&changed, "%.*s=%.*s\n", VIEW_ARGS(key), VIEW_ARGS(value));
	buf_add(&changed, rest);
	if (changed.len > LONGEST_SETTINGS)
		die_at_line(go->reader->input, "more than %d KiB of configuration",
			    LONGEST_SETTINGS >> 10);

	bool is_new = !view_equal(buf_view(&changed), buf_view(&go->settings));

	buf_free(&go->settings);
	go->settings = changed;
	return is_new;
}

/* A run that was killed may have another appended to it. */
static void on_setting(struct session *go, struct view key, struct view value)
{
	if (view_is_one_of(key, "goos pkg")) {
		end_running(go, VIEW("another run starts before its result"));
		end_run();
	}
	if (go->running)
		intern_add(&go->printed_keys, key);
	if (intern_find(&go->printed_keys, key) != NOT_FOUND)
		value = VIEW("");
	if (view_is(key, "pkg"))
		buf_set(&go->package, value);
	else if (change_setting(go, key, value) && !go->running)
		end_run();
}

static void on_pass(struct session *go)
{
	end_running(go, VIEW("its result is not in the output"));
	end_run();
}

static void on_package_end(struct session *go)
{
	struct view note = captured("note");

	if (captured("failed").len > 0)
		record_crash(go, captured("name"),
			     note.at[0] == '[' ? note : VIEW("the package failed"));
	go->package.len = go->name.len = go->logged.len = go->crash.len = 0;
	go->running = go->package_has_failure = false;
	end_run();
	go->unexplained = NULL;
}

static void read_go_line(struct session *go, struct view line)
{
	/* Further lines of a message are indented by more than a count of iterations is. */
	if (go->is_in_message && text_matches(line, "^(?: {8}|\\t\\t|$)"))
		return;
	go->is_in_message = text_matches(line, LOGGED);
	if (go->is_in_message) {
		on_logged(go, captured("text"));
		return;
	}
	if (text_matches(line, START)) {
		on_start(go, captured("name"));
		go->result_is_due = view_trim(line).len > go->name.len || view_find(line, "\t");
		line = captured("rest");
		if (text_matches(line, RESULT)) {
			on_result(go);
			return;
		}
	}
	if (go->running && text_matches(line, LATE_RESULT))
		on_result(go);
	else if (text_matches(line, DIRECTION))
		measure_of_unit(captured("unit"))->traits.higher_is_better =
			captured("higher").len > 0;
	else if (text_matches(line, SETTING))
		on_setting(go, captured("key"), view_trim(captured("value")));
	else if (view_is(view_trim(line), "PASS"))
		on_pass(go);
	else if (text_matches(line, VERDICT))
		on_verdict(go, captured("name"), captured("failed").len > 0);
	else if (text_matches(line, PACKAGE_END))
		on_package_end(go);
	else if (go->crash.len == 0 && text_matches(line, CRASH))
		buf_set(&go->crash, captured("text"));
	else if (go->crash.len > 0 && !go->running && text_matches(line, FRAME))
		on_frame(go, captured("name"));
	else if (go->running && text_matches(line, DAMAGED_RESULT))
		die_at_line(go->reader->input, "%s is not a count of iterations and a time",
			    quoted(view_trim(line)));
}

static void end_session(struct session *go)
{
	if (go->running || go->crash.len > 0)
		record_crash(go, view_of(go->reader->input->name),
			     VIEW("the output ends before its result"));
	buf_free(&go->settings);
	intern_free(&go->printed_keys);
	buf_free(&go->package);
	buf_free(&go->name);
	buf_free(&go->logged);
	buf_free(&go->crash);
}

void read_go_text(struct reader *reader)
{
	struct session go = { .reader = reader };

	/* The settings may come before the line that showed the format. */
	FOR_FIELDS (line, buf_view(&reader->preface), '\n') {
		if (text_matches(line, DIRECTION) || text_matches(line, SETTING))
			read_go_line(&go, line);
		else
			go.settings.len = 0;
	}
	do
		read_go_line(&go, reader->line);
	while (next_line(reader));
	end_session(&go);
}

/* go test -json wraps the same text, in pieces of at most a line. */
void read_go_events(struct reader *reader)
{
	struct session go = { .reader = reader };
	struct buf line = { 0 };

	do {
		if (!view_starts_with(reader->line, "{"))
			continue;
		buf_add(&line, member_text(parse_json_line(reader), "Output"));
		if (view_ends_with(buf_view(&line), "\n")) {
			read_go_line(&go, view_first(buf_view(&line), line.len - 1));
			line.len = 0;
		}
	} while (next_line(reader));
	read_go_line(&go, buf_view(&line));
	end_session(&go);
	buf_free(&line);
}
