/* One random set of results, written in each format of bench-to-tsv, reads back as the same rows.
 */
#include <stdio.h>

#include "cmd/bench-to-tsv/formats.h"
#include "cmd/bench-to-tsv/rows.h"
#include "tests/unit/unit.h"

enum { SETS = 60, MOST_BENCHMARKS = 5, MOST_TIMES = 4, NAME_PARTS = 4 };

/* What separates, quotes or marks something in one format or another. */
static const char *const FRAGMENTS[] = {
	"\t",         "a\nb",  "\"",   "'",     ",",   ";",     "|",    "\\",   "\\n",    "/",
	"%s",         "{",     "}",    "[",     "]",   "(",     ")",    "x #2", "_mean",  "_stddev",
	"_RMS",       "_BigO", "a b",  "12 ns", "1e9", "NA",    "PASS", "FAIL", "status", "\u00B5s",
	"\U0001F600", "a > b", "a: b", "=",     "<&>", "\\! x", "*",    "$(x)",
};

struct planned {
	size_t parts[NAME_PARTS];
	unsigned times[MOST_TIMES]; /* in microseconds */
	size_t count;
	bool failed;
};

/* A benchmark as one format can hold it. */
struct written {
	const char *name, *json, *csv; /* the name: plain, and with its quotes */
	const unsigned *times;
	size_t count;
	bool failed;
};

struct writer {
	const char *tool;
	void (*write)(struct buf *to, const struct written *one);
	const char *head, *between, *tail;
	const char *forbidden; /* bytes that it cannot have in a name */
	const char *prefix;    /* of names */
	bool has_one_sample, has_launch_each, shows_failure;
	bool has_no_time; /* the figure is then in the next column */
};

static void add_list(struct buf *to, const struct written *one, const char *exponent)
{
	for (size_t i = 0; i < one->count; i++)
		buf_printf(to, "%s%u%s", i > 0 ? "," : "", one->times[i], exponent);
}

static void dotnet_json(struct buf *to, const struct written *one)
{
	buf_printf(to, "{\"FullName\":%s,\"Statistics\":", one->json);
	if (one->failed) {
		buf_add_str(to, "null}");
		return;
	}
	buf_add_str(to, "{\"OriginalValues\":[");
	add_list(to, one, "e3");
	buf_add_str(to, "]}}");
}

static void dotnet_log(struct buf *to, const struct written *one)
{
	buf_printf(to, "// Benchmark: %s: DefaultJob\n", one->name);
	for (size_t i = 0; !one->failed && i < one->count; i++)
		buf_printf(to, "// Launch: %zu / 9\nWorkloadResult 1: 2 op, %u000.00 ns, 1 us/op\n",
			   i + 1, 2 * one->times[i]);
}

static void dotnet_measurements(struct buf *to, const struct written *one)
{
	for (size_t i = 0; i < one->count; i++)
		buf_printf(to, "%s,Workload,%s,%u000,2\n", one->csv,
			   one->failed ? "Warmup" : "Result", 2 * one->times[i]);
}

static void dotnet_report(struct buf *to, const struct written *one)
{
	if (one->failed)
		buf_printf(to, "%s,NA\n", one->csv);
	else
		buf_printf(to, "%s,%u.0 us\n", one->csv, one->times[0]);
}

static void hyperfine_json(struct buf *to, const struct written *one)
{
	buf_printf(to, "{\"command\":%s,\"exit_codes\":[%d],\"times\":[", one->json, one->failed);
	add_list(to, one, "e-6");
	buf_add_str(to, "]}");
}

static void hyperfine_csv(struct buf *to, const struct written *one)
{
	buf_printf(to, "%s,9,9,%ue-6,9\n", one->csv, one->times[0]);
}

static void google_json(struct buf *to, const struct written *one)
{
	for (size_t i = 0; i < one->count; i++)
		buf_printf(to,
			   "{\"run_name\":%s,\"run_type\":\"iteration\",\"error_occurred\":%s,"
			   "\"real_time\":%u,\"time_unit\":\"us\",\"real_time\":7,\"rms\":1,"
			   "\"skipped\":1},",
			   one->json, one->failed ? "true" : "false", one->times[i]);
	buf_printf(to,
		   "{\"run_name\":%s,\"run_type\":\"aggregate\",\"aggregate_name\":\"median\","
		   "\"real_time\":1}",
		   one->json);
}

static void google_csv(struct buf *to, const struct written *one)
{
	for (size_t i = 0; i < one->count; i++)
		buf_printf(to, "%s,100,%u,1,us,%s,,7\n", one->csv, one->times[i],
			   one->failed ? "true" : "");
}

static void google_console(struct buf *to, const struct written *one)
{
	static const char *const aggregates[] = { "mean", "median", "stddev", "p99" };

	if (one->failed) {
		buf_printf(to, "%s   ERROR OCCURRED: 'no'\n", one->name);
		return;
	}
	for (size_t i = 0; i < one->count; i++)
		buf_printf(to, "%s   %u us   1 us   100\n", one->name, one->times[i]);
	for (size_t i = 0; one->count > 1 && i < LENGTH_OF(aggregates); i++)
		buf_printf(to, "%s_%s   1 us   1 us   %zu\n", one->name, aggregates[i], one->count);
}

static void go_text(struct buf *to, const struct written *one)
{
	if (one->failed)
		buf_printf(to, "--- FAIL: %s\n", one->name);
	for (size_t i = 0; !one->failed && i < one->count; i++)
		buf_printf(to, "%s \t 10\t %u000 ns/op\t 7 time-ns\n", one->name, one->times[i]);
}

static void go_events(struct buf *to, const struct written *one)
{
	for (size_t i = 0; i < one->count; i++)
		buf_printf(to,
			   "{\"Action\":\"output\",\"Output\":%s}\n"
			   "{\"Action\":\"output\",\"Output\":\" \\t 10\\t %u000 ns/op\\n\"}\n",
			   one->json, one->times[i]);
}

static void criterion_log(struct buf *to, const struct written *one)
{
	buf_printf(to, "Benchmarking %s: Warming up for 3.0000 s\n", one->name);
	if (!one->failed)
		buf_printf(to, "%s%stime:   [1.0 ns %u.0 \u00B5s 9.0 s]\n", one->name,
			   strlen(one->name) > 23 ? "\n                        " : " ",
			   one->times[0]);
}

static void criterion_bencher(struct buf *to, const struct written *one)
{
	buf_printf(to, "test %s ... bench: %u,000 ns/iter (+/- 5)\n", one->name, one->times[0]);
}

static void criterion_csv(struct buf *to, const struct written *one)
{
	for (size_t i = 0; i < one->count; i++)
		buf_printf(to, "%s,,,%u000.0,ns,4\n", one->csv, 4 * one->times[i]);
}

static void criterion_messages(struct buf *to, const struct written *one)
{
	buf_printf(to,
		   "{\"reason\":\"benchmark-complete\",\"id\":%s,\"unit\":\"ns\",\"iteration_"
		   "count\":[%.*s],\"measured_values\":[",
		   one->json, (int)(3 * one->count - 1), "10,10,10,10");
	add_list(to, one, "e4");
	buf_add_str(to, "]}\n");
}

static void jmh_json(struct buf *to, const struct written *one)
{
	buf_printf(to, "{\"benchmark\":%s,\"primaryMetric\":{\"scoreUnit\":\"us/op\",\"rawData\":[",
		   one->json);
	for (size_t i = 0; i < one->count; i++)
		buf_printf(to, "%s[%u]", i > 0 ? "," : "", one->times[i]);
	buf_add_str(to, "]}}");
}

static void pytest_json(struct buf *to, const struct written *one)
{
	buf_printf(to, "{\"fullname\":%s,\"extra_info\":{\"time_ns\":7},\"stats\":{\"data\":[",
		   one->json);
	add_list(to, one, "e-6");
	buf_add_str(to, "]}}");
}

static void pytest_console(struct buf *to, const struct written *one)
{
	buf_printf(to, "%s     1.0000 (1.0)     %u.0000 (2.5)     5\n", one->name, one->times[0]);
}

static void vitest_json(struct buf *to, const struct written *one)
{
	buf_printf(to, "{\"name\":%s,\"samples\":[]", one->json);
	if (!one->failed)
		buf_printf(to, ",\"mean\":9,\"median\":%ue-3", one->times[0]);
	buf_add_char(to, '}');
}

static void vitest_console(struct buf *to, const struct written *one)
{
	buf_printf(to, "   \u00B7 %s  %.9f  0.1  0.1  0.1  0.1  0.1  0.1  0.1  \u00B12.07%%  263\n",
		   one->name + strlen("f > "), 1e6 / one->times[0]);
}

static void callgrind_profile(struct buf *to, const struct written *one)
{
	for (size_t i = 0; i < one->count; i++)
		buf_printf(to,
			   "creator: callgrind-3\npid: 7\ncmd:  %s\npart: 1\nevents: Ir\nsummary: "
			   "1\ntotals: %u000\n",
			   one->name, one->times[i]);
}

static void callgrind_log(struct buf *to, const struct written *one)
{
	for (size_t i = 0; i < (one->failed ? 1 : one->count); i++)
		buf_printf(to,
			   "==7== Callgrind, a call-graph profiler\n==7== Command: %s\n==7== %s\n"
			   "==7== Events    : Ir\n==7== Collected : %u000\n",
			   one->name, one->failed ? "Process terminating with signal 11" : "",
			   one->times[i]);
}

static void wrk(struct buf *to, const struct written *one)
{
	for (size_t i = 0; i < (one->failed ? 1 : one->count); i++)
		buf_printf(to,
			   "Running 1s test @ %s\n  1 threads and 1 connections\n"
			   "    Latency %u.00us 1.00us 9.00s 50.00%%\n  9 requests in 1.00s, "
			   "1.00KB read\n"
			   "%sRequests/sec: 1000000.00\nTransfer/sec: 1.00KB\n",
			   one->name, one->times[i],
			   one->failed ? "  Non-2xx or 3xx responses: 9\n" : "");
}

static void perf_stat(struct buf *to, const struct written *one)
{
	for (size_t i = 0; i < (one->failed ? 1 : one->count); i++)
		buf_printf(to,
			   "%s Performance counter stats for '%s':\n  5  cycles\n  5  cycles\n  "
			   "0.%06u000 seconds time elapsed\n",
			   one->failed ? "x: Quit\n" : "", one->name, one->times[i]);
}

// clang-format off
static const struct writer WRITERS[] = {
	{ "BenchmarkDotNet JSON", dotnet_json, "{\"Benchmarks\":[", ",", "]}", .shows_failure = true },
	{ "BenchmarkDotNet log", dotnet_log, .forbidden = "\n:", .has_launch_each = true,
	  .shows_failure = true },
	{ "BenchmarkDotNet measurements", dotnet_measurements, "Target,Measurement_IterationMode,"
	  "Measurement_IterationStage,Measurement_Nanoseconds,Measurement_Operations\n",
	  .shows_failure = true },
	{ "BenchmarkDotNet report", dotnet_report, "Method,Mean\n", .has_one_sample = true,
	  .shows_failure = true },
	{ "hyperfine JSON", hyperfine_json, "{\"results\":[", ",", "]}", .has_launch_each = true,
	  .shows_failure = true },
	{ "hyperfine CSV", hyperfine_csv, "command,mean,stddev,median,user\n", .has_one_sample = true },
	{ "Google JSON", google_json, "{\"benchmarks\":[", ",", "]}", .shows_failure = true },
	{ "Google CSV", google_csv, "name,iterations,real_time,cpu_time,time_unit,error_occurred,"
	  "error_message,real_time\n", .shows_failure = true },
	{ "Google console", google_console, "Benchmark  Time  CPU  Iterations\n", .forbidden = "\n",
	  .shows_failure = true },
	{ "Go", go_text, .forbidden = "\n\t ", .prefix = "BenchmarkA/", .shows_failure = true },
	{ "Go events", go_events, .forbidden = "\n\t ", .prefix = "BenchmarkA/" },
	{ "Criterion", criterion_log, .forbidden = "\n", .has_one_sample = true, .shows_failure = true },
	{ "Criterion bencher", criterion_bencher, .forbidden = "\n", .has_one_sample = true },
	{ "Criterion CSV", criterion_csv,
	  .head = "group,function,value,sample_measured_value,unit,iteration_count\n" },
	{ "cargo criterion", criterion_messages, .head = "" },
	{ "JMH", jmh_json, "[", ",", "]", .has_launch_each = true },
	{ "pytest JSON", pytest_json, "{\"machine_info\":{},\"benchmarks\":[", ",", .tail = "]}" },
	{ "pytest console", pytest_console, "Name (time in us)  Min  Median  Rounds\n---\n", "", "---\n",
	  "\n", .has_one_sample = true },
	{ "Vitest JSON", vitest_json, "{\"files\":[{\"groups\":[{\"benchmarks\":[", ",", "]}]}]}",
	  .has_one_sample = true, .shows_failure = true },
	{ "Vitest console", vitest_console, " \u2713 f 5ms\n   name  hz  min  max  mean  p75\n",
	  .forbidden = "\n", .prefix = "f > ", .has_one_sample = true },
	{ "callgrind profile", callgrind_profile, .forbidden = "\n", .has_launch_each = true,
	  .has_no_time = true },
	{ "callgrind log", callgrind_log, .forbidden = "\n", .has_launch_each = true,
	  .shows_failure = true, .has_no_time = true },
	{ "wrk", wrk, .forbidden = "\n\t ", .prefix = "http://h/", .has_launch_each = true,
	  .shows_failure = true, .has_no_time = true },
	{ "perf stat", perf_stat, .forbidden = "\n", .has_launch_each = true, .shows_failure = true },
};
// clang-format on

/* Each has its own number in its name. No format keeps the blanks at either end of one. */
static void add_name(struct buf *to, const struct writer *writer, const struct planned *plan,
		     size_t number)
{
	buf_printf(to, "%sn%zu", view_of(writer->prefix).at, number);
	for (size_t i = 0; i < NAME_PARTS; i++) {
		const char *fragment = FRAGMENTS[plan->parts[i]];

		if (!strpbrk(fragment, view_of(writer->forbidden).at))
			buf_add_str(to, fragment);
	}
	to->len = view_trim(buf_view(to)).len;
}

static void add_quoted(struct buf *to, struct view text, bool as_json)
{
	buf_add_char(to, '"');
	for (size_t i = 0; i < text.len; i++) {
		if (as_json && strchr("\"\\\t\n", text.at[i]))
			buf_printf(to, "\\u%04x", text.at[i]);
		else
			buf_printf(to, "%s%c", text.at[i] == '"' ? "\"" : "", text.at[i]);
	}
	buf_add_char(to, '"');
}

/* Adds the benchmark to the file, and to `rows` what should be read: NAME STATUS FIGURE LAUNCH. */
static void write_one(const struct writer *writer, const struct planned *plan, size_t number,
		      struct buf *file, struct buf *rows)
{
	struct buf name = { 0 }, json = { 0 }, csv = { 0 };
	struct written one = { .times = plan->times,
			       .count = writer->has_one_sample ? 1 : plan->count,
			       .failed = plan->failed && writer->shows_failure };

	add_name(&name, writer, plan, number);
	add_quoted(&json, buf_view(&name), true);
	add_quoted(&csv, buf_view(&name), false);
	one.name = buf_str(&name);
	one.json = buf_str(&json);
	one.csv = buf_str(&csv);
	buf_add(file, view_of(number > 0 ? writer->between : writer->head));
	writer->write(file, &one);
	for (size_t i = 0; i < (one.failed ? 1 : one.count); i++) {
		tsv_escape(rows, buf_view(&name));
		if (one.failed)
			buf_add_str(rows, " fail 0 \n");
		else
			buf_printf(rows, " pass %u000 %zu\n", one.times[i],
				   writer->has_launch_each ? i + 1 : 1);
	}
	buf_free(&name);
	buf_free(&json);
	buf_free(&csv);
}

static void summarise_rows(const struct writer *writer, struct view table, struct buf *rows)
{
	enum { NAME, STATUS = 3, TIME = 5, WIDEST = 20 };
	size_t launch = 0;

	for (struct view line; view_split(&table, '\n', &line) && line.len > 0;) {
		struct view cells[WIDEST] = { 0 };
		size_t width = 0;
		double figure = 0;

		while (width < WIDEST && view_split(&line, '\t', &cells[width]))
			width++;
		if (launch == 0) {
			while (!view_is(cells[launch], "iteration"))
				launch++;
			continue;
		}
		parse_real(cells[TIME + writer->has_no_time], &figure);
		buf_printf(rows, "%.*s %.*s %.0f %.*s\n", VIEW_ARGS(cells[NAME]),
			   VIEW_ARGS(cells[STATUS]), figure, VIEW_ARGS(cells[launch]));
	}
}

static void read_back(const struct writer *writer, struct view file, struct buf *rows)
{
	struct input *in = input_from_memory(file, writer->tool);
	struct output table = output_held();
	struct reader reader = { 0 };

	results_start();
	read_benchmarks(&reader, in);
	write_rows(&table, &(struct tally){ 0 });
	summarise_rows(writer, buf_view(&table.buf), rows);
	buf_free(&table.buf);
	json_object_put(reader.document.value);
	input_close(in);
}

static void check_format(const struct writer *writer, const struct planned *plans, size_t count)
{
	struct buf file = { 0 }, expected = { 0 }, rows = { 0 };

	for (size_t i = 0; i < count; i++)
		write_one(writer, &plans[i], i, &file, &expected);
	buf_add(&file, view_of(writer->tail));
	read_back(writer, buf_view(&file), &rows);
	if (!view_equal(buf_view(&rows), buf_view(&expected)))
		fprintf(stderr, "%s:\n%s\n", writer->tool, buf_str(&file));
	assert_string_equal(buf_str(&rows), buf_str(&expected));
	buf_free(&file);
	buf_free(&expected);
	buf_free(&rows);
}

static void every_format_gives_back_its_results(void **state)
{
	uint64_t seed = 13;

	(void)state;
	for (int set = 0; set < SETS; set++) {
		struct planned plans[MOST_BENCHMARKS];
		size_t count = 1 + next_random(&seed) % MOST_BENCHMARKS;

		for (struct planned *plan = plans; plan < plans + count; plan++) {
			for (size_t i = 0; i < NAME_PARTS; i++)
				plan->parts[i] = next_random(&seed) % LENGTH_OF(FRAGMENTS);
			for (size_t i = 0; i < MOST_TIMES; i++)
				plan->times[i] = 1 + (unsigned)(next_random(&seed) % 999);
			plan->count = 1 + next_random(&seed) % MOST_TIMES;
			plan->failed = next_random(&seed) % 5 == 0;
		}
		for (size_t i = 0; i < LENGTH_OF(WRITERS); i++)
			check_format(&WRITERS[i], plans, count);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_format_gives_back_its_results),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
