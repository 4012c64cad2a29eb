/* BenchmarkDotNet's JSON reports, full and brief. */
#include <math.h>

#include "cmd/bench-to-tsv/dotnet.h"
#include "cmd/bench-to-tsv/formats.h"

static struct benchmark *add_named(struct reader *reader, json_object *report)
{
	struct view name = member_text(reader, report, "FullName");
	struct display_name display =
		parse_display_name(reader, member_text(reader, report, "DisplayInfo"));

	if (name.len == 0) /* before version 0.11 */
		name = results_format(reader->results, "%.*s%.*s", VIEW_ARGS(display.method),
				      VIEW_ARGS(display.parameters));
	if (name.len == 0) /* before version 0.10 */
		name = member_text(reader, report, "ShortInfo");
	if (name.len == 0)
		die("%s: a benchmark has no FullName or DisplayInfo", reader->input->name);
	return with_settings(reader, add_benchmark(reader->results, name, display.job),
			     display.settings);
}

/* Older reports lack OriginalValues. Brief ones lack Measurements, which alone tell the launch. */
static void add_samples(struct reader *reader, struct benchmark *benchmark, json_object *report,
			json_object *statistics)
{
	json_object *values = member_array(reader, statistics, "OriginalValues");
	json_object *measurements = member_array(reader, report, "Measurements");
	size_t count = 0;

	for (size_t i = 0; i < item_count(measurements); i++) {
		json_object *one = item_at(measurements, i);

		if (!is_workload_result(member_text(reader, one, "IterationMode"),
					member_text(reader, one, "IterationStage")))
			continue;
		benchmark->fork =
			(uint32_t)json_object_get_int(json_object_object_get(one, "LaunchIndex"));
		if (item_count(values) == 0)
			add_timing(reader->results, benchmark,
				   member_real(reader, one, "Nanoseconds") /
					   member_real(reader, one, "Operations"));
		else if (count < item_count(values))
			add_timing(reader->results, benchmark,
				   item_real(reader, values, count++, "OriginalValues"));
	}
	while (count < item_count(values))
		add_timing(reader->results, benchmark,
			   item_real(reader, values, count++, "OriginalValues"));
	add_stand_in(reader, benchmark, statistics, "Median", "Mean", 1);
}

static void add_memory(struct reader *reader, struct benchmark *benchmark, json_object *memory)
{
	static const char *const keys[] = { "Gen0Collections", "Gen1Collections",
					    "Gen2Collections" };
	double operations = member_real(reader, memory, "TotalOperations");

	if (!memory || operations == 0) /* without the MemoryDiagnoser */
		return;
	set_own(reader->results, &benchmark->once, "allocated_bytes",
		member_real(reader, memory, "BytesAllocatedPerOperation"));
	for (int generation = 0; generation < 3; generation++)
		set_collections(reader->results, benchmark, generation,
				member_real(reader, memory, keys[generation]), operations);
}

static size_t measure_of_metric(struct reader *reader, json_object *descriptor)
{
	struct measures *measures = &reader->results->measures;
	struct view title = member_text(reader, descriptor, "DisplayName");
	struct view unit = member_text(reader, descriptor, "Unit");
	size_t measure = counter_measure(measures, title, title);
	struct traits *traits = &measures->all.at[measure].traits;

	traits->higher_is_better |=
		json_object_get_boolean(json_object_object_get(descriptor, "TheGreaterTheBetter"));
	if (view_is(unit, "B") || view_is(unit, "ns"))
		traits->unit = view_is(unit, "B") ? UNIT_BYTES : UNIT_NS;
	return measure;
}

/* The GC counts are among these too, but without the operations that they were counted over. */
static void add_metrics(struct reader *reader, struct sample *once, json_object *metrics)
{
	for (size_t i = 0; i < item_count(metrics); i++) {
		json_object *descriptor = member_object(reader, item_at(metrics, i), "Descriptor");
		struct diagnostic meaning = find_diagnostic(
			reader->results, member_text(reader, descriptor, "DisplayName"));

		if (meaning.measure == NOT_FOUND)
			meaning.measure = measure_of_metric(reader, descriptor);
		if (!meaning.counts_collections || !find_value(once, meaning.measure))
			set_value(reader->results, once, meaning.measure,
				  member_real(reader, item_at(metrics, i), "Value") *
					  meaning.scale);
	}
}

void read_dotnet_json(struct reader *reader)
{
	json_object *benchmarks = member_array(reader, reader->document, "Benchmarks");

	for (size_t i = 0; i < item_count(benchmarks); i++) {
		json_object *report = item_at(benchmarks, i);
		json_object *statistics = member_object(reader, report, "Statistics");
		struct benchmark *benchmark = add_named(reader, report);

		if (!statistics) {
			fail_benchmark(reader->results, benchmark, VIEW(NO_RESULTS));
			continue;
		}
		add_samples(reader, benchmark, report, statistics);
		add_memory(reader, benchmark, member_object(reader, report, "Memory"));
		add_metrics(reader, &benchmark->once, member_array(reader, report, "Metrics"));
	}
	end_dotnet_run(reader->results);
}
