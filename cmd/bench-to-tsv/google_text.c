/* Google Benchmark's CSV and console output. */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"
#include "cmd/bench-to-tsv/google.h"

static const char CSV_FIELDS[] =
	"name iterations real_time cpu_time time_unit label error_occurred error_message";

/* A counter may have a field's name, and then comes after that. */
static bool is_counter(const struct csv_reader *csv, size_t column)
{
	return !view_is_one_of(csv->names[column], CSV_FIELDS) ||
	       csv_find(csv, csv->names[column].at) != column;
}

static struct google_run read_csv_run(const struct csv_reader *csv)
{
	struct view error = csv_text(csv, csv_find(csv, "error_occurred"));
	struct view name = required_text(csv, csv_require(csv, "name"), "a benchmark's name");
	struct google_run run = { .name = results_keep(name) };
	double scale;

	if (error.len > 0) {
		run.status = view_is_one_of(error, "false") ? STATUS_SKIP : STATUS_FAIL;
		run.message = results_keep(csv_text(csv, csv_find(csv, "error_message")));
		return run;
	}
	scale = google_scale(csv_text(csv, csv_require(csv, "time_unit")));
	if (!parse_real(csv_text(csv, csv_find(csv, "iterations")), &run.iterations))
		run.iterations = NAN;
	run.time_ns = csv_number(csv, csv_require(csv, "real_time")).real * scale;
	set_own(&run.others, "cpu_time_ns",
		csv_number(csv, csv_require(csv, "cpu_time")).real * scale);
	for (size_t i = 0; i < csv->width; i++) /* without a digit: empty, nan, inf or a remark */
		if (is_counter(csv, i) && text_matches(csv_text(csv, i), "\\d"))
			add_google_counter(&run.others, csv->names[i], csv_number(csv, i).real);
	return run;
}

/* A fitted complexity has no iterations. */
static bool is_complexity(const struct csv_reader *csv)
{
	return text_matches(csv_text(csv, csv_require(csv, "name")), "_(?:BigO|RMS)$") &&
	       csv_text(csv, csv_find(csv, "iterations")).len == 0 &&
	       csv_text(csv, csv_find(csv, "error_occurred")).len == 0;
}

void read_google_csv(struct reader *reader)
{
	struct csv_reader *csv = open_csv_here(reader);
	size_t message = csv_find(csv, "error_message");
	google_runs runs = { 0 };

	if (message != NOT_FOUND)
		csv->least_width = message + 1; /* the row of an error lacks the counters */
	while (csv_next(csv))
		if (!is_complexity(csv))
			ARRAY_PUSH(runs, read_csv_run(csv));
	infer_from_names(&runs);
	add_google_runs(&runs);
	csv_close(csv);
}

#define A_ROW "a row of Google Benchmark's table"

struct log {
	struct reader *reader;
	google_runs runs;
};

static void end_table(struct log *log)
{
	infer_from_names(&log->runs);
	add_google_runs(&log->runs);
}

static void on_stop(struct log *log)
{
	struct google_run run = {
		.name = kept("name"),
		.status = captured("error").len > 0 ? STATUS_FAIL : STATUS_SKIP,
		.message = kept("message"),
	};

	ARRAY_PUSH(log->runs, run);
}

/* Counters are left out: 1.2k means 1200 or 1229 here, by version and by the counter's flags. */
static void on_run(struct log *log)
{
	double cpu_ns = captured_time("cpu", "cpu_unit");
	struct google_run run = {
		.name = kept("name"),
		.iterations = captured_real("iterations"),
		.time_ns = captured_time("real", "unit"),
		.is_rounded = true,
	};

	set_own(&run.others, "cpu_time_ns", cpu_ns == 0 ? NAN : cpu_ns);
	ARRAY_PUSH(log->runs, run);
}

static void on_start_of_row(struct log *log)
{
	if (!line_is_ended(log->reader))
		refuse_line(log->reader, A_ROW);
}

static void on_crash(struct log *log)
{
	fail_file(log->reader->line);
}

// clang-format off
static const struct rule RULES[] = {
	{ "^Benchmark +Time +CPU +Iterations", .handle = end_table },
	{ "^(?<name>\\S.*?) ++(?:(?<error>ERROR OCCURRED)|SKIPPED): '(?<message>.*?)'? *$", .handle = on_stop },
	{ "^(?<name>\\S.*?) ++(?<real>[\\d.,e+-]++) (?<unit>[num]?s)"
	  " ++(?<cpu>[\\d.,e+-]++) (?<cpu_unit>[num]?s) ++(?<iterations>\\d++)(?: |$)", .handle = on_run },
	{ "\\S [num]?s {2,}+\\S++ [num]?s(?: {2}|$)", .is_not = A_ROW },
	{ "^terminate called |(?:^|: line \\d+: +\\d+ )(?:Segmentation fault|Aborted|Killed|Bus error"
	  "|Illegal instruction|Floating point exception)(?:$|  | \\(core dumped\\))", .handle = on_crash },
	{ "^\\S++ {2,}+[\\d.,]*+(?: ?[num]?s?(?: ++[\\d.,]*+(?: [num]?s?)?)?)? *$", .handle = on_start_of_row },
	{ 0 },
};
// clang-format on

void read_google_console(struct reader *reader)
{
	struct log log = { .reader = reader };

	follow_rules(reader, RULES, &log, NULL);
	end_table(&log);
}
