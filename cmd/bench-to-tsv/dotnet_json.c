/* BenchmarkDotNet's JSON reports, full and brief. */
#include "cmd/bench-to-tsv/dotnet.h"
#include "cmd/bench-to-tsv/formats.h"

static struct benchmark *add_named(struct reader *reader, struct json report)
{
	struct view name = member_text(report, "FullName");
	struct display_name display =
		parse_display_name(reader, member_text(report, "DisplayInfo"));

	if (name.len == 0) /* before version 0.11 */
		name = results_format(reader->results, "%.*s%.*s", VIEW_ARGS(display.method),
				      VIEW_ARGS(display.parameters));
	if (name.len == 0) /* before version 0.10 */
		name = member_text(report, "ShortInfo");
	if (name.len == 0)
		die("%s: a benchmark has no FullName or DisplayInfo", reader->input->name);
	return with_settings(reader, add_benchmark(reader->results, name, display.job),
			     display.settings);
}

/* Older reports lack OriginalValues. Brief ones lack Measurements, which alone tell the launch. */
static void add_samples(struct results *results, struct benchmark *benchmark, struct json report,
			struct json statistics)
{
	struct json values = json_member(statistics, "OriginalValues"), value = { 0 };

	FOR_ITEMS (one, json_member(report, "Measurements")) {
		if (!is_workload_result(member_text(one, "IterationMode"),
					member_text(one, "IterationStage")))
			continue;
		benchmark->fork = (uint32_t)json_integer(json_member(one, "LaunchIndex"));
		if (json_count(values) == 0)
			add_timing(results, benchmark,
				   member_real(one, "Nanoseconds") /
					   member_real(one, "Operations"));
		else if (json_next_item(values, &value))
			add_timing(results, benchmark, json_real(value));
	}
	while (json_next_item(values, &value))
		add_timing(results, benchmark, json_real(value));
	add_timings(results, benchmark, (struct json){ 0 }, json_member(statistics, "Median"),
		    json_member(statistics, "Mean"), 1);
}

static void add_memory(struct reader *reader, struct benchmark *benchmark, struct json memory)
{
	static const char *const keys[] = { "Gen0Collections", "Gen1Collections",
					    "Gen2Collections" };
	double operations = member_real(memory, "TotalOperations");

	if (!memory.value || operations == 0) /* without the MemoryDiagnoser */
		return;
	set_own(reader->results, &benchmark->once, "allocated_bytes",
		member_real(memory, "BytesAllocatedPerOperation"));
	for (int generation = 0; generation < 3; generation++)
		set_collections(reader->results, benchmark, generation,
				member_real(memory, keys[generation]), operations);
}

static size_t measure_of_metric(struct reader *reader, struct json descriptor)
{
	struct measures *measures = &reader->results->measures;
	struct view title = member_text(descriptor, "DisplayName");
	struct view unit = member_text(descriptor, "Unit");
	size_t measure = counter_measure(measures, title, title);
	struct traits *traits = &measures->all.at[measure].traits;

	traits->higher_is_better |=
		json_object_get_boolean(json_member(descriptor, "TheGreaterTheBetter").value);
	if (view_is(unit, "B") || view_is(unit, "ns"))
		traits->unit = view_is(unit, "B") ? UNIT_BYTES : UNIT_NS;
	return measure;
}

/* The GC counts are among these too, but without the operations that they were counted over. */
static void add_metrics(struct reader *reader, struct sample *once, struct json metrics)
{
	FOR_ITEMS (metric, metrics) {
		struct json descriptor = json_member(metric, "Descriptor");
		struct diagnostic meaning =
			find_diagnostic(reader->results, member_text(descriptor, "DisplayName"));

		if (meaning.measure == NOT_FOUND)
			meaning.measure = measure_of_metric(reader, descriptor);
		if (!meaning.counts_collections || !find_value(once, meaning.measure))
			set_value(reader->results, once, meaning.measure,
				  member_real(metric, "Value") * meaning.scale);
	}
}

void read_dotnet_json(struct reader *reader)
{
	FOR_ITEMS (report, json_member(reader->document, "Benchmarks")) {
		struct json statistics = json_member(report, "Statistics");
		struct benchmark *benchmark = add_named(reader, report);

		if (!statistics.value) {
			fail_benchmark(reader->results, benchmark, VIEW(NO_RESULTS));
			continue;
		}
		add_samples(reader->results, benchmark, report, statistics);
		add_memory(reader, benchmark, json_member(report, "Memory"));
		add_metrics(reader, &benchmark->once, json_member(report, "Metrics"));
	}
	end_dotnet_run(reader->results);
}
