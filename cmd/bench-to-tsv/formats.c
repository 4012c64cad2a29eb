#include "cmd/bench-to-tsv/formats.h"

#include "common/base/text.h"

/* Looks ahead for a cell of a CSV header, wherever in the line it stands. */
#define HAS_COLUMN(name) "(?=(?:.*?[,;|\\t])?[ \"]*+(?i:" name ")[ \"]*+(?:[,;|\\t]|$))"

static void read_json(struct reader *reader);

/* A file has the format of its first line that matches a signature; those before it are noise. */
static const struct {
	const char *signature;
	void (*read)(struct reader *reader);
} FORMATS[] = {
	{ "^\\{.*\"counter-value\"", read_perf_stat },
	{ "^\\{\"(?:Time|ImportPath)\":\"[^\"]*\",\"Action\":", read_go_events },
	{ "^\\s*\\{(?:\\s*$|\\s*\"context\"|.*\"(?:[Bb]enchmarks|results|HostEnvironmentInfo)\"\\s*"
	  ":)",
	  read_json },
	{ "^// (?:Validating benchmarks|\\*+ BenchmarkRunner: Start|Benchmark: |Found \\d+ "
	  "benchmarks)",
	  read_dotnet_log },
	{ "^" HAS_COLUMN("Measurement_Nanoseconds|Measurement_Operations"),
	  read_dotnet_measurements },
	{ "^(?! *\\|)" HAS_COLUMN("Method") HAS_COLUMN("Job|(?:Mean|Median)(?: \\[\\S+\\])?"),
	  read_dotnet_report },
	{ "^" HAS_COLUMN("stddev") HAS_COLUMN("user"), read_hyperfine_csv },
	{ "^" HAS_COLUMN("real_time") HAS_COLUMN("cpu_time"), read_google_csv },
	{ "^Benchmark +Time +CPU +Iterations", read_google_console },
	{ "^(?:goos: |goarch: |pkg: |--- FAIL: |(?:ok  |FAIL)\\t)"
	  "|^Benchmark\\S*+(?: *\\t|\\s+\\d+\\s+[\\d.]+\\s+\\S+/)",
	  read_go_text },
	{ "^ *Performance counter stats for |^# started on |^# +time .* counts +unit +events"
	  "|" PERF_SIGNAL_LINE "|" PERF_CSV_LINE
	  "|(?:^|[,;|\\t])(?:\\d++|\\d++\\.\\d++|<not [a-z]+>)([,;|\\t])[A-Za-z]*+\\1[A-Za-z]"
	  ".{0,300}?\\1\\d++\\1\\d++[.,]\\d\\d(?:\\1|$)",
	  read_perf_stat },
};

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

static bool read_if_known(struct reader *reader)
{
	for (size_t i = 0; i < LENGTH_OF(FORMATS); i++) {
		if (line_matches(reader, FORMATS[i].signature)) {
			FORMATS[i].read(reader);
			return true;
		}
	}
	return false;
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
		    "Google Benchmark, the JSON or CSV of hyperfine, or the output of go test "
		    "-bench "
		    "or perf stat; the file starts with %s",
		    in->name, first_line.at);
	if (results->benchmarks.len == count_before)
		fail_benchmark(results, get_benchmark(results, view_of(in->name), VIEW("")),
			       VIEW("the file has no benchmark in it"));
	end_run(results);
}
