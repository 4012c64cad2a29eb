/* Google Benchmark's three formats: json, csv and console. */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"
#include "common/base/text.h"

/* Every other number of a run is a counter. */
static const char NOT_COUNTERS[] =
	"name family_index per_family_instance_index repetitions repetition_index threads "
	"iterations real_time cpu_time time_unit label error_occurred error_message";

static const char CONSOLE_RUN[] = "^(?<name>\\S.*?) ++(?<real>[\\d.e+-]++) (?<unit>[num]?s)"
				  " ++(?<cpu>[\\d.e+-]++) [num]?s ++\\d++(?: |$)";
static const char CONSOLE_STOP[] =
	"^(?<name>\\S.*?) ++(?:(?<error>ERROR OCCURRED)|SKIPPED): '(?<message>.*?)'? *$";

/* One repetition of a benchmark. */
struct run {
	struct view name, unit;
	double real_time, cpu_time;
};

static struct benchmark *benchmark_named(struct results *results, struct view name)
{
	if (name.len == 0)
		die("%s: a benchmark has no name", results->input->name);
	return get_benchmark(results, name, VIEW(""));
}

static struct sample *add_run(struct results *results, struct run run)
{
	double scale = nanoseconds_in(run.unit.len > 0 ? run.unit : VIEW("ns"));
	struct sample *sample;

	if (isnan(scale))
		die("%s: time_unit: %s is not ns, us, ms or s", results->input->name,
		    quoted(run.unit));
	sample = add_timing(results, benchmark_named(results, run.name), run.real_time * scale);
	set_named(results, sample, "cpu_time_ns", run.cpu_time * scale);
	return sample;
}

/* SkipWithError is a failure, though the program exits 0; SkipWithMessage is a skip. */
static void add_stop(struct results *results, struct view name, bool is_error, struct view message)
{
	struct benchmark *benchmark = benchmark_named(results, name);

	if (is_error) {
		fail_benchmark(results, benchmark, message);
	} else if (benchmark->status == STATUS_PASS) {
		benchmark->status = STATUS_SKIP;
		benchmark->message = results_keep(results, message);
	}
}

static void add_counter(struct results *results, struct sample *sample, struct view name,
			double real)
{
	if (view_ends_with(name, "_per_second") || view_ends_with(name, "_PER_SECOND"))
		name.len -= strlen("econd");
	else if (view_is(name, "allocs_per_iter"))
		name = VIEW("allocation_count");
	else if (view_is(name, "max_bytes_used"))
		name = VIEW("heap_peak_bytes");
	set_value(results, sample, measure_named(results, name), real);
}

static struct benchmark *find_suffixed(struct results *results, struct view stem,
				       const char *suffix)
{
	return find_benchmark(results, results_format(results, "%.*s%s", VIEW_ARGS(stem), suffix),
			      VIEW(""));
}

/*
 * Where only names mark the aggregates of repetitions, X_mean and X_stddev together give them
 * away. They are no samples, but the median stands in when the repetitions were not reported.
 */
static void drop_aggregates(struct results *results)
{
	for (size_t i = results->run_start; i < results->benchmarks.len; i++) {
		struct benchmark *stddev = results->benchmarks.at[i];
		struct view stem = view_first(stddev->name, stddev->name.len - strlen("_stddev"));
		struct benchmark *mean, *median, *cv, *stand_in;

		if (!view_ends_with(stddev->name, "_stddev"))
			continue;
		mean = find_suffixed(results, stem, "_mean");
		median = find_suffixed(results, stem, "_median");
		cv = find_suffixed(results, stem, "_cv");
		if (!mean)
			continue;
		stddev->dropped = mean->dropped = true;
		if (median)
			median->dropped = true;
		if (cv)
			cv->dropped = true;
		stand_in = median ? median : mean;
		stand_in->name = stem;
		stand_in->dropped = find_suffixed(results, stem, "") != NULL;
	}
}

static void read_json_run(struct reader *reader, json_object *object, struct view name)
{
	struct run run = {
		.name = name,
		.unit = member_text(reader, object, "time_unit"),
		.real_time = member_real(reader, object, "real_time"),
		.cpu_time = member_real(reader, object, "cpu_time"),
	};
	struct sample *sample = add_run(reader->results, run);
	struct json_object_iter member;

	json_object_object_foreachC(object, member)
	{
		if (is_json_number(member.val) &&
		    !view_is_one_of(view_of(member.key), NOT_COUNTERS))
			add_counter(reader->results, sample, view_of(member.key),
				    json_object_get_double(member.val));
	}
}

static bool is_set(json_object *object, const char *key)
{
	return json_object_get_boolean(json_object_object_get(object, key));
}

static struct view name_of_run(struct reader *reader, json_object *object)
{
	struct view name = member_text(reader, object, "run_name");

	return name.len > 0 ? name : member_text(reader, object, "name");
}

static bool is_complexity(json_object *object)
{
	return json_object_object_get(object, "big_o") || json_object_object_get(object, "rms");
}

static bool is_sample(struct reader *reader, json_object *object, struct view name)
{
	if (is_complexity(object))
		return false;
	if (!view_is(member_text(reader, object, "run_type"), "aggregate"))
		return true;
	return view_is(member_text(reader, object, "aggregate_name"), "median") &&
	       !find_suffixed(reader->results, name, "");
}

/* A benchmark with neither repetitions nor a median must not vanish. Its mean comes first. */
static void add_means(struct reader *reader, json_object *runs)
{
	for (size_t i = 0; i < item_count(runs); i++) {
		json_object *object = json_object_array_get_idx(runs, i);
		struct view name = name_of_run(reader, object);
		struct view aggregate = member_text(reader, object, "aggregate_name");

		if (is_complexity(object) || find_suffixed(reader->results, name, ""))
			continue;
		if (aggregate.len > 0 && !view_is(aggregate, "mean"))
			die("%s: %s has a %s, but no run, median or mean",
			    reader->results->input->name, quoted(name), quoted(aggregate));
		read_json_run(reader, object, name);
	}
}

void read_google_json(struct reader *reader, json_object *runs)
{
	bool aggregates_are_marked = false;

	for (size_t i = 0; i < item_count(runs); i++) {
		json_object *object = json_object_array_get_idx(runs, i);
		struct view name = name_of_run(reader, object);

		aggregates_are_marked |= member_text(reader, object, "run_type").len > 0;
		if (is_set(object, "error_occurred"))
			add_stop(reader->results, name, true,
				 member_text(reader, object, "error_message"));
		else if (is_set(object, "skipped"))
			add_stop(reader->results, name, false,
				 member_text(reader, object, "skip_message"));
		else if (is_sample(reader, object, name))
			read_json_run(reader, object, name);
	}
	if (aggregates_are_marked)
		add_means(reader, runs);
	else
		drop_aggregates(reader->results);
}

static void read_csv_run(struct reader *reader, const struct csv_reader *csv, struct view name)
{
	struct run run = {
		.name = name,
		.unit = csv_text(csv, csv_require(csv, "time_unit")),
		.real_time = csv_number(csv, csv_require(csv, "real_time")).real,
		.cpu_time = csv_number(csv, csv_require(csv, "cpu_time")).real,
	};
	struct sample *sample = add_run(reader->results, run);

	for (size_t i = 0; i < csv->width; i++) /* without a digit: empty, nan, inf or a remark */
		if (!view_is_one_of(csv->names[i], NOT_COUNTERS) &&
		    text_matches(reader, csv_text(csv, i), "\\d"))
			add_counter(reader->results, sample, csv->names[i],
				    csv_number(csv, i).real);
}

void read_google_csv(struct reader *reader)
{
	struct csv_reader *csv = open_csv_here(reader);
	size_t name = csv_require(csv, "name");
	size_t error = csv_find(csv, "error_occurred");
	size_t message = csv_find(csv, "error_message");

	if (message != NOT_FOUND)
		csv->least_width = message + 1; /* the row of an error lacks the counters */
	while (csv_next(csv)) {
		if (csv_text(csv, error).len > 0)
			add_stop(reader->results, csv_text(csv, name),
				 !view_is_one_of(csv_text(csv, error), "false"),
				 csv_text(csv, message));
		else if (!text_matches(reader, csv_text(csv, name), "_(?:BigO|RMS)$"))
			read_csv_run(reader, csv, csv_text(csv, name));
	}
	drop_aggregates(reader->results);
	csv_close(csv);
}

/* Counters are left out: 1.2k means 1200 or 1229 here, by version and by the counter's flags. */
void read_google_console(struct reader *reader)
{
	while (next_line(reader)) {
		if (line_matches(reader, CONSOLE_STOP))
			add_stop(reader->results, captured(reader, "name"),
				 captured(reader, "error").len > 0, captured(reader, "message"));
		else if (line_matches(reader, CONSOLE_RUN))
			add_run(reader->results, (struct run){
							 .name = captured(reader, "name"),
							 .unit = captured(reader, "unit"),
							 .real_time = captured_real(reader, "real"),
							 .cpu_time = captured_real(reader, "cpu"),
						 });
	}
	drop_aggregates(reader->results);
}
