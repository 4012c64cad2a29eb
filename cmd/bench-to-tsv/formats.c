#include "cmd/bench-to-tsv/formats.h"

#include "common/base/text.h"

/* Looks ahead for a cell of a CSV header, wherever in the line it stands. */
#define HAS_COLUMN(name) "(?=(?:.*?[,;|\\t])?[ \"]*+(?i:" name ")[ \"]*+(?:[,;|\\t]|$))"

/* Lines that only the start of a tool's results has. */
#define DOTNET_START "^// \\*+ BenchmarkRunner: Start"
#define GOOGLE_START "^Benchmark +Time +CPU +Iterations"
#define GO_START "^goos: "
#define JSON_START "^ {2,4}\"(?:[Bb]enchmarks|results)\": \\[$"

static void read_json(struct reader *reader);

/* A file has the format of its first line that matches a signature; those before it are noise. */
// clang-format off
static const struct {
	void (*read)(struct reader *reader);
	const char *signature;
} FORMATS[] = {
	{ read_json, "^\\s*\\{\\s*(?:$|\"context\")" },
	{ read_json, "^\\s*\\{.*\"(?:[Bb]enchmarks|results|HostEnvironmentInfo)\"\\s*:" },
	{ read_dotnet_log, "^// (?:Validating benchmarks|\\*+ BenchmarkRunner: Start)" },
	{ read_dotnet_log, "^// (?:Benchmark: |Found \\d+ benchmarks)" },
	{ read_dotnet_measurements, "^" HAS_COLUMN("Measurement_(?:Nanoseconds|Operations)") },
	{ read_dotnet_report, "^(?! *\\|)" /* not its Markdown */
			      HAS_COLUMN("Method") HAS_COLUMN("Job|(?:Mean|Median)(?: \\[\\S+\\])?") },
	{ read_hyperfine_csv, "^" HAS_COLUMN("stddev") HAS_COLUMN("user") },
	{ read_google_csv, "^" HAS_COLUMN("real_time") HAS_COLUMN("cpu_time") },
	{ read_google_console, GOOGLE_START },
	{ read_wrk, "^(?:Running \\d+[smh] test @ |unable to connect to \\S+:\\S+ [A-Z])" },
	{ read_go_events, "^\\{\"(?:Time|ImportPath)\":\"[^\"]*\",\"Action\":" },
	{ read_go_text, "^(?:goos: |goarch: |pkg: |--- FAIL: |ok  \\t|FAIL\\t)" },
	{ read_go_text, "^Benchmark\\S*+(?: *\\t|\\s+\\d+\\s+[\\d.]+\\s+\\S+/)" },
	{ read_go_text, "^Benchmark[A-Z_]\\S*+ \\d+ [\\d.]+ [^\\s\\d]" },
};
// clang-format on

static const struct {
	const char *key;
	void (*read)(struct reader *reader, json_object *array);
} JSON_FORMATS[] = {
	{ "Benchmarks", read_dotnet_json },
	{ "benchmarks", read_google_json },
	{ "results", read_hyperfine_json },
};

static void read_json_report(struct reader *reader, json_object *report)
{
	for (size_t i = 0; i < LENGTH_OF(JSON_FORMATS); i++) {
		json_object *array = member_array(reader, report, JSON_FORMATS[i].key);

		if (array) {
			JSON_FORMATS[i].read(reader, array);
			end_run(reader->results);
			return;
		}
	}
	die_at_line(reader->input,
		    "this JSON has no array \"Benchmarks\" (BenchmarkDotNet), \"benchmarks\" "
		    "(Google Benchmark) or \"results\" (hyperfine)");
}

/* cat may have joined several reports. */
static void read_json(struct reader *reader)
{
	struct view text = read_json_text(reader);

	while (view_trim(text).len > 0)
		read_json_report(reader, parse_json(reader, &text));
}

/* The log readers skip what they do not know, which must not be another tool's results. */
static const char *foreign_lines(void (*read)(struct reader *reader))
{
	if (read == read_dotnet_log)
		return GOOGLE_START "|" GO_START "|" JSON_START;
	if (read == read_google_console)
		return DOTNET_START "|" GO_START "|" JSON_START;
	if (read == read_go_text)
		return DOTNET_START "|" GOOGLE_START "|" JSON_START;
	return NULL;
}

static bool read_if_known(struct reader *reader)
{
	for (size_t i = 0; i < LENGTH_OF(FORMATS); i++) {
		if (line_matches(reader, FORMATS[i].signature)) {
			reader->foreign = foreign_lines(FORMATS[i].read);
			FORMATS[i].read(reader);
			return true;
		}
	}
	if (!starts_perf_stat(reader))
		return false;
	read_perf_stat(reader);
	return true;
}

void read_benchmarks(struct reader *reader, struct input *in)
{
	struct results *results = reader->results;
	size_t count_before = results->benchmarks.len;
	struct view first_line = { 0 };
	bool known = false;

	reader_start_file(reader, in);
	while (!known && next_line(reader)) {
		if (view_trim(reader->line).len == 0)
			continue;
		if (first_line.len == 0)
			first_line = results_keep(results, view_of(quoted(reader->line)));
		known = read_if_known(reader);
	}
	if (!known && first_line.len > 0)
		die("%s: no benchmark found: expected the JSON, CSV or log of BenchmarkDotNet or "
		    "Google Benchmark, the JSON or CSV of hyperfine, or the output of "
		    "go test -bench or perf stat; the file starts with %s",
		    in->name, first_line.at);
	if (results->benchmarks.len == count_before)
		fail_benchmark(results, get_benchmark(results, view_of(in->name), VIEW("")),
			       VIEW("the file has no benchmark in it"));
	end_run(results);
}
