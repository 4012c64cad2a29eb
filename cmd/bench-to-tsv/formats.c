#include "cmd/bench-to-tsv/formats.h"

/* Looks ahead for a cell of a CSV header, wherever in the line it stands. */
#define HAS_COLUMN(name) "(?=(?:.*?[,;|\\t])?[ \"]*+(?i:" name ")[ \"]*+(?:[,;|\\t]|$))"

#define DOTNET_OPENING "^// \\*+ BenchmarkRunner: Start"
#define GOOGLE_OPENING "^Benchmark +Time +CPU +Iterations"
#define CRITERION_OPENING \
	"^Benchmarking .*: Warming up for |\\btime: +\\[[\\d.]+ \\S+ [\\d.]+ |^test .* bench: "
#define PYTEST_OPENING "Name \\(time in \\w+\\) "
#define VITEST_OPENING "^\\h+name +hz +min +max +mean "
#define CALLGRIND_OPENING "^==\\d+== Callgrind, a call-graph"
#define WRK_OPENING "^Running \\d+[smh] test @ "

enum { LONGEST_PREFACE = 16 << 10 };

struct format {
	const char *tool;
	void (*read)(struct reader *reader);

	/* How it is recognised: by a line, or in JSON by a member. That of an array is "". */
	const char *signature, *member;

	/* For a log. Its reader skips unknown lines, which must not be another tool's results. */
	const char *opening;

	bool (*recognise)(struct reader *reader); /* the current line, where no one pattern can */
};

static void read_json(struct reader *reader);

/* A file has the format of its first line that matches a signature; those before it are noise. */
// clang-format off
static const struct format FORMATS[] = {
	{ NULL, read_json,
	  "^\\s*\\{\\s*(?:$|\"(?:context|machine_info)\")"
	  "|^\\s*\\{(?!.*\"reason\": ?\"\\w+-complete).*\"(?:[Bb]enchmarks|results|HostEnvironmentInfo|files|testResults"
	  "|iters|point_estimate|directory_name)\"\\s*:"
	  "|^\\[\\s*(?:\\]\\s*|\\{\\s*)?$|^\\s*\\[\\s*\\{.*\"(?:jmhVersion|benchmark)\"",
	  .opening = "^ {2,8}\"(?:(?:[Bb]enchmarks|results|files)\": \\[$|primaryMetric\" : )" },

	{ "BenchmarkDotNet", read_dotnet_json, .member = "Benchmarks" },
	{ "BenchmarkDotNet", read_dotnet_log,
	  DOTNET_OPENING "|^// (?:Validating benchmarks|Benchmark: |Found \\d+ benchmarks)",
	  .opening = DOTNET_OPENING },
	{ "BenchmarkDotNet", read_dotnet_measurements,
	  .signature = "^" HAS_COLUMN("Measurement_(?:Nanoseconds|Operations)") },
	{ "BenchmarkDotNet", read_dotnet_report,
	  .signature = "^(?! *\\|)" /* not its Markdown */
	  HAS_COLUMN("Method") HAS_COLUMN("Job|(?:Mean|Median)(?: \\[\\S+\\])?") },

	{ "hyperfine", read_hyperfine_json, .member = "results" },
	{ "hyperfine", read_hyperfine_csv, .signature = "^" HAS_COLUMN("stddev") HAS_COLUMN("user") },

	{ "pytest-benchmark", read_pytest_json, .member = "machine_info" },
	{ "pytest-benchmark", read_pytest_console, PYTEST_OPENING, .opening = PYTEST_OPENING },

	{ "Google Benchmark", read_google_json, .member = "benchmarks" },
	{ "Google Benchmark", read_google_csv,
	  .signature = "^" HAS_COLUMN("real_time") HAS_COLUMN("cpu_time") },
	{ "Google Benchmark", read_google_console, GOOGLE_OPENING, .opening = GOOGLE_OPENING },

	{ "go test -bench", read_go_events,
	  .signature = "^\\{(?:\"(?:Time|ImportPath)\": ?\"[^\"]*\", ?)?\"Action\":" },
	{ "go test -bench", read_go_text,
	  "^(?:goos: |goarch: |pkg: |--- FAIL: |ok  \\t|FAIL\\t)"
	  "|^Benchmark\\S*+(?: *\\t|\\s+\\d+\\s+[\\d.]+\\s+\\S+/)"
	  "|^Benchmark[A-Z_]\\S*+ +\\d+ +[\\d.]+ +\\S",
	  .opening = "^goos: " },

	{ "Criterion", read_criterion_sample, .member = "iters" },
	{ "Criterion", read_criterion_estimates, .member = "std_dev" },
	{ "Criterion", read_criterion_csv,
	  .signature = "^" HAS_COLUMN("sample_(?:measured_value|time_nanos)") },
	{ "Criterion", read_criterion_messages,
	  .signature = "^\\{.*\"reason\": ?\"(?:benchmark|group)-complete\"" },
	{ "Criterion", read_criterion_log, CRITERION_OPENING, .opening = CRITERION_OPENING },

	{ "JMH", read_jmh_json, .member = "" },

	{ "Vitest", read_vitest_json, .member = "files" },
	{ "Vitest", read_vitest_json, .member = "testResults" },
	{ "Vitest", read_vitest_console, VITEST_OPENING, .opening = VITEST_OPENING },

	{ "callgrind", read_callgrind_profile,
	  .signature = "^(?:# callgrind format|creator: callgrind|events: +Ir\\b)" },
	{ "callgrind", read_callgrind_log, CALLGRIND_OPENING "|^==\\d+== Events +: Ir\\b",
	  .opening = CALLGRIND_OPENING },

	{ "wrk", read_wrk, WRK_OPENING "|^unable to (?:connect to|resolve) [^\\s/]+:\\w+ [A-Z]",
	  .opening = WRK_OPENING },

	{ "perf stat", read_perf_stat, .recognise = starts_perf_stat },
};
// clang-format on

static const struct format *const FORMATS_END = FORMATS + LENGTH_OF(FORMATS);

/* As "BenchmarkDotNet, hyperfine, ...". */
static const char *tool_names(struct results *results)
{
	struct buf *names = &results->text;

	names->len = 0;
	for (const struct format *format = FORMATS; format < FORMATS_END; format++) {
		if (format->tool && !view_ends_with(buf_view(names), format->tool)) {
			buf_separate(names, ", ");
			buf_add_str(names, format->tool);
		}
	}
	return buf_str(names);
}

static const struct format *format_of_document(const struct reader *reader)
{
	bool is_array = json_object_is_type(reader->document.value, json_type_array);

	for (const struct format *format = FORMATS; format < FORMATS_END; format++)
		if (format->member &&
		    (is_array ? !*format->member : json_has(reader->document, format->member)))
			return format;
	die_at_line(reader->input,
		    "this JSON holds no tool's results, such as \"Benchmarks\" (BenchmarkDotNet), "
		    "\"benchmarks\" (Google, pytest) or Criterion's new/sample.json");
}

/* cat may have joined several reports. */
static void read_json(struct reader *reader)
{
	struct view text;

	reader->own_opening = NULL;
	text = read_json_text(reader);
	while (view_trim(text).len > 0) {
		parse_json(reader, &text);
		format_of_document(reader)->read(reader);
		end_run(reader->results);
	}
}

static const struct format *format_of_line(struct reader *reader)
{
	for (const struct format *format = FORMATS; format < FORMATS_END; format++)
		if (format->recognise
			    ? format->recognise(reader)
			    : format->signature && line_matches(reader, format->signature))
			return format;
	return NULL;
}

/* Returns NULL if the file is blank. */
static const struct format *find_format(struct reader *reader)
{
	struct view first_text = { 0 };
	uint64_t first_line = 0;

	while (next_line(reader)) {
		const struct format *format;

		if (view_trim(reader->line).len == 0)
			continue;
		format = format_of_line(reader);
		if (format)
			return format;
		if (first_line == 0) {
			first_line = reader->input->line;
			first_text = results_keep(reader->results, view_of(quoted(reader->line)));
		}
		if (reader->preface.len > LONGEST_PREFACE) { /* the newer half stays */
			memmove(reader->preface.at,
				reader->preface.at + reader->preface.len - LONGEST_PREFACE / 2,
				LONGEST_PREFACE / 2);
			reader->preface.len = LONGEST_PREFACE / 2;
		}
		buf_separate(&reader->preface, "\n");
		buf_add(&reader->preface, reader->line);
	}
	if (first_line > 0)
		die("%s:%ju: no benchmark found: expected the results of one of %s; the file "
		    "starts "
		    "with %s",
		    reader->input->name, (uintmax_t)first_line, tool_names(reader->results),
		    first_text.at);
	return NULL;
}

static void join_openings(struct buf *openings)
{
	for (const struct format *format = FORMATS; format < FORMATS_END; format++) {
		if (format->opening) {
			buf_separate(openings, "|");
			buf_add_str(openings, format->opening);
		}
	}
}

void read_benchmarks(struct reader *reader, struct input *in)
{
	struct results *results = reader->results;
	size_t mentions_before = results->mentions;
	const struct format *format;

	if (reader->openings.len == 0)
		join_openings(&reader->openings);
	reader_start_file(reader, in);
	format = find_format(reader);
	if (format) {
		reader->own_opening = format->opening;
		format->read(reader);
	}
	if (results->mentions == mentions_before)
		fail_file(results, format ? VIEW("the file has no benchmark in it")
					  : VIEW("the file has no benchmark in it: it is empty"));
	end_run(results);
}
