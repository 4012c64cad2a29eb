#include "cmd/bench-to-tsv/formats.h"

/* Looks ahead for a cell of a CSV header, wherever in the line it stands. */
#define HAS_COLUMN(name) "(?=(?:.*?[,;|\\t])?[ \"]*+(?i:" name ")[ \"]*+(?:[,;|\\t]|$))"

#define DOTNET_OPENING "^// \\*+ BenchmarkRunner: Start"
#define GOOGLE_OPENING "^Benchmark +Time +CPU +Iterations"
#define CRITERION_OPENING                                                                   \
	"^Benchmarking .*: Warming up for |\\btime: +\\[[\\d.]+ \\S+ [\\d.]+ |^(?:test .* " \
	")?bench: +\\d|^test .* bench: "
#define JMH_OPENING                                                                              \
	JMH_MARGIN "(?:# JMH (?:version: )?\\d|# VM invoker: |# Benchmark mode: |Benchmark (?: " \
		   "*\\(\\S+\\))* +Mode +(?:Cnt|Samples) +Score)"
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

	/*
	 * Where an ordinary program's output could have the signature or member, --if-any also
	 * needs this, in the same line or soon after.
	 */
	const char *proof;

	bool (*recognise)(struct reader *reader); /* the current line, where no one pattern can */
};

static void read_json(struct reader *reader);

/* A file has the format of its first line that matches a signature; those before it are noise. */
// clang-format off
static const struct format FORMATS[] = {
	{ NULL, read_json,
	  "^\\s*\\{\\s*(?:$|\"(?:context|machine_info|numTotalTestSuites)\")"
	  "|^\\s*\\{(?!.*\"reason\": ?\"\\w+-complete).*\"(?:[Bb]enchmarks|results|HostEnvironmentInfo|files|testResults"
	  "|jobResults|iters|point_estimate|directory_name)\"\\s*:"
	  "|^\\[\\s*(?:\\]\\s*|\\{\\s*)?$|^\\s*\\[\\s*\\{.*\"(?:jmhVersion|benchmark)\"",
	  .opening = "^ {2,8}\"(?:(?:[Bb]enchmarks|results|files)\": \\[$|primaryMetric\" : )" },

	{ "crank", read_crank_json, .member = "jobResults",
	  .proof = "\"jobResults\"\\s*:\\s*\\{\\s*\"jobs\"" },

	{ "BenchmarkDotNet", read_dotnet_json, .member = "Benchmarks",
	  .proof = "(?s)\"HostEnvironmentInfo\"|\"Benchmarks\".*\"Statistics\"" },
	{ "BenchmarkDotNet", read_dotnet_log,
	  DOTNET_OPENING "|^// (?:Validating benchmarks|Benchmark: |Found \\d+ benchmarks)",
	  .opening = DOTNET_OPENING },
	{ "BenchmarkDotNet", read_dotnet_measurements,
	  .signature = "^" HAS_COLUMN("Measurement_(?:Nanoseconds|Operations)") },
	{ "BenchmarkDotNet", read_dotnet_markdown, "^(?=.* \\|)" DOTNET_TABLE ".*\\|$",
	  .proof = "\\| *Mean[^|]*\\|+ *Error[^|]*\\|" },
	{ "BenchmarkDotNet", read_dotnet_report,
	  .signature = "^" HAS_COLUMN("Method") HAS_COLUMN("Job|(?:Mean|Median)(?: \\[\\S+\\])?"),
	  .proof = "\\bMethod[,;].*[,;]WarmupCount[,;]" },

	{ "hyperfine", read_hyperfine_json, .member = "results",
	  .proof = "(?s)\"results\".*?\"command\".*?\"(?:times|exit_codes)\"\\s*:\\s*\\[" },
	{ "hyperfine", read_hyperfine_csv, .signature = "^" HAS_COLUMN("stddev") HAS_COLUMN("user"),
	  .proof = "(?m)^command,mean,stddev,median,user" },

	{ "pytest-benchmark", read_pytest_json, .member = "machine_info",
	  .proof = "(?s)\"machine_info\".*\"(?:python_compiler|benchmarks)\"" },
	{ "pytest-benchmark", read_pytest_console, PYTEST_OPENING, .opening = PYTEST_OPENING },

	{ "Google Benchmark", read_google_json, .member = "benchmarks",
	  .proof = "(?s)\"library_build_type\"|\"benchmarks\".*\"real_time\"" },
	{ "Google Benchmark", read_google_csv,
	  .signature = "^" HAS_COLUMN("real_time") HAS_COLUMN("cpu_time"),
	  .proof = "(?m)^name,iterations,real_time,cpu_time" },
	{ "Google Benchmark", read_google_console, GOOGLE_OPENING, .opening = GOOGLE_OPENING },

	{ "go test -bench", read_go_events,
	  .signature = "^\\{(?:\"(?:Time|ImportPath)\": ?\"[^\"]*\", ?)?\"Action\":",
	  .proof = "(?m)^\\{.*\"Action\":.*\"Output\": ?\"(?:goos: |Benchmark[^a-z].*\\\\t)" },
	{ "go test -bench", read_go_text,
	  "^(?:goos: |goarch: |pkg: |--- FAIL: |ok  \\t|FAIL\\t)"
	  "|^Benchmark\\S*+(?: *\\t|\\s+\\d+\\s+[\\d.]+\\s+\\S+/)"
	  "|^Benchmark[A-Z_]\\S*+ +\\d+ +[\\d.]+ +\\S",
	  .opening = "^goos: ",
	  .proof = "(?m)^goos: \\w+$|^Benchmark\\S*+\\s+\\d+\\s+[\\d.]+\\s+\\S+/(?:op|s)\\b" },

	{ "Criterion", read_criterion_sample, .member = "iters",
	  .proof = "(?s)\"iters\"\\s*:\\s*\\[.*\"times\"" },
	{ "Criterion", read_criterion_estimates, .member = "std_dev",
	  .proof = "\"point_estimate\"" },
	{ "Criterion", read_criterion_csv,
	  .signature = "^" HAS_COLUMN("sample_(?:measured_value|time_nanos)") },
	{ "Criterion", read_criterion_messages,
	  .signature = "^\\{.*\"reason\": ?\"(?:benchmark|group)-complete\"" },
	{ "Criterion", read_criterion_log, CRITERION_OPENING, .opening = CRITERION_OPENING },

	{ "JMH", read_jmh_json, .member = "",
	  .proof = "\"(?:jmhVersion|primaryMetric)\"" },
	{ "JMH", read_jmh_csv, "^" HAS_COLUMN("Benchmark") HAS_COLUMN("Mode") HAS_COLUMN("Score"),
	  .proof = "Score Error \\(99" },
	{ "JMH", read_jmh_log, JMH_OPENING, .opening = JMH_OPENING },

	{ "Vitest", read_vitest_json, .member = "files",
	  .proof = "(?s)\"groups\".*\"benchmarks\"" },
	{ "Vitest", read_vitest_json, .member = "testResults",
	  .proof = "(?s)\"testResults\".*\"(?:hz|rme|tasks)\"" },
	{ "Vitest", read_vitest_console, VITEST_OPENING, .opening = VITEST_OPENING },

	{ "callgrind", read_callgrind_profile,
	  .signature = "^(?:# callgrind format|creator: callgrind|events: +Ir\\b)" },
	{ "callgrind", read_callgrind_log, CALLGRIND_OPENING "|^==\\d+== Events +: Ir\\b",
	  .opening = CALLGRIND_OPENING },

	{ "wrk", read_wrk, WRK_OPENING "|^unable to (?:connect to|resolve) [^\\s/]+:\\w+ [A-Z]",
	  .opening = WRK_OPENING,
	  .proof = "(?m)" WRK_OPENING },

	{ "perf stat", read_perf_stat, .recognise = starts_perf_stat,
	  .proof = "(?m)^ *Performance counter stats for |^# +time .* counts +unit +events|^\\{.*\"counter-value\""
	  "|[,;|\\t](?:msec|ns|)[,;|\\t](?:\\w+/)?(?:(?:task|cpu)-clock|duration_time|cycles|instructions"
	  "|page-faults|context-switches)\\b.*\\d[,;|\\t]\\d+[.,]\\d\\d\\b" },
};
// clang-format on

static const struct format *const FORMATS_END = FORMATS + LENGTH_OF(FORMATS);

/* As "BenchmarkDotNet, hyperfine, ...". */
static const char *tool_names(void)
{
	struct buf names = { 0 };

	for (const struct format *format = FORMATS; format < FORMATS_END; format++)
		if (format->tool && !view_ends_with(buf_view(&names), format->tool))
			buf_add_part(&names, ", ", view_of(format->tool));
	return buf_str(&names);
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
		end_run();
	}
}

/* Whether the JSON that starts on the current line is a tool's. */
static bool is_proven_json(struct reader *reader)
{
	struct view text = reader->line;
	const char *end;

	if (!view_ends_with(text, "}") && !view_ends_with(text, "]")) {
		if (text.at[0] == ' ')
			return false;
		text = view_first(peek_ahead(reader), LONGEST_SUBJECT);
		if ((end = view_find(text, "\n}")) || (end = view_find(text, "\n]")))
			text = view_between(text.at, end);
	}
	for (const struct format *format = FORMATS; format < FORMATS_END; format++)
		if (format->member && text_matches(text, format->proof))
			return true;
	return false;
}

/* What has been searched in vain is not searched again for a while. */
static bool is_proven(struct reader *reader, const struct format *format, uint64_t *next_search)
{
	if (format->read == read_json)
		return is_proven_json(reader);
	if (!format->proof || line_matches(reader, format->proof))
		return true;
	if (input_offset(reader->input) < *next_search)
		return false;
	*next_search = input_offset(reader->input) + LONGEST_SUBJECT / 2;
	return text_matches(peek_ahead(reader), format->proof);
}

static const struct format *format_of_line(struct reader *reader, uint64_t *next_searches)
{
	for (const struct format *format = FORMATS; format < FORMATS_END; format++) {
		bool is_shown = format->recognise ? format->recognise(reader)
						  : format->signature &&
							    line_matches(reader, format->signature);

		if (is_shown && (!reader->needs_proof ||
				 is_proven(reader, format, &next_searches[format - FORMATS])))
			return format;
	}
	return NULL;
}

/* Finds none if the file is blank. */
static void find_format(void *context)
{
	struct reader *reader = context;
	struct view first_text = { 0 };
	uint64_t first_line = 0, next_searches[LENGTH_OF(FORMATS)] = { 0 };

	while (next_line(reader)) {
		if (view_trim(reader->line).len == 0)
			continue;
		reader->format = format_of_line(reader, next_searches);
		if (reader->format)
			return;
		if (first_line == 0) {
			first_line = reader->input->line;
			first_text = results_keep(view_of(quoted(reader->line)));
		}
		if (reader->preface.len > LONGEST_PREFACE) { /* the newer half stays */
			memmove(reader->preface.at,
				reader->preface.at + reader->preface.len - LONGEST_PREFACE / 2,
				LONGEST_PREFACE / 2);
			reader->preface.len = LONGEST_PREFACE / 2;
		}
		buf_add(buf_separate(&reader->preface, "\n"), reader->line);
	}
	if (first_line > 0)
		die("%s:%ju: no benchmark found: expected the results of one of %s; the file "
		    "starts with %s",
		    reader->input->name, (uintmax_t)first_line, tool_names(), first_text.at);
}

static void join_openings(struct buf *openings)
{
	for (const struct format *format = FORMATS; format < FORMATS_END; format++)
		buf_add_part(openings, "|", view_of(format->opening));
}

void read_benchmarks(struct reader *reader, struct input *in)
{
	size_t mentions_before = count_mentions();

	if (reader->openings.len == 0)
		join_openings(&reader->openings);
	reader_start_file(reader, in);
	reader->format = NULL;
	if (reader->needs_proof)
		attempt(find_format, reader); /* a program may print anything, even a bad gzip */
	else
		find_format(reader);
	if (reader->format) {
		reader->formats_found++;
		reader->own_opening = reader->format->opening;
		reader->format->read(reader);
	} else if (reader->needs_proof) {
		struct benchmark *none = add_benchmark(view_of(in->name), VIEW(""));

		none->name = VIEW("");
		set_outcome(none, STATUS_SKIP, VIEW("this is no benchmark tool's output"));
	}
	if (count_mentions() == mentions_before)
		fail_file(reader->format ? VIEW("the file has no benchmark in it")
					 : VIEW("the file has no benchmark in it: it is empty"));
	end_run();
}

void read_benchmark_file(struct reader *reader, const char *path)
{
	struct input *in = input_open(path);

	read_benchmarks(reader, in);
	input_close(in);
}
