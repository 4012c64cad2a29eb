/* BenchmarkDotNet's JSON reports, full and brief. */
#include "cmd/bench-to-tsv/dotnet.h"
#include "cmd/bench-to-tsv/formats.h"

static struct benchmark *add_named(struct reader *reader, struct json report)
{
	struct view name = member_text(report, "FullName");
	struct display_name display = parse_display_name(member_text(report, "DisplayInfo"));

	if (name.len == 0) /* before version 0.11 */
		name = full_name(display);
	if (name.len == 0) /* before version 0.10 */
		name = member_text(report, "ShortInfo");
	if (name.len == 0)
		die("%s: a benchmark has no FullName or DisplayInfo", reader->input->name);
	return with_settings(add_benchmark(name, display.job), display.settings);
}

/* Older reports lack OriginalValues. Brief ones lack Measurements, which alone tell the launch. */
static void add_samples(struct benchmark *benchmark, struct json report, struct json statistics)
{
	struct json values = json_member(statistics, "OriginalValues"), value = { 0 };

	FOR_ITEMS (one, json_member(report, "Measurements")) {
		if (!is_workload_result(member_text(one, "IterationMode"),
					member_text(one, "IterationStage")))
			continue;
		benchmark->fork = (uint32_t)json_integer(json_member(one, "LaunchIndex"));
		if (json_count(values) == 0)
			add_timing(benchmark, member_real(one, "Nanoseconds") /
						      member_real(one, "Operations"));
		else if (json_next_item(values, &value))
			add_timing(benchmark, json_real(value));
	}
	while (json_next_item(values, &value))
		add_timing(benchmark, json_real(value));
	add_timings(benchmark, (struct json){ 0 }, json_member(statistics, "Median"),
		    json_member(statistics, "Mean"), 1);
}

static void add_memory(struct benchmark *benchmark, struct json memory)
{
	static const char *const keys[] = { "Gen0Collections", "Gen1Collections",
					    "Gen2Collections" };
	double operations = member_real(memory, "TotalOperations");

	if (!memory.value || operations == 0) /* without the MemoryDiagnoser */
		return;
	set_own(&benchmark->once, "allocated_bytes",
		member_real(memory, "BytesAllocatedPerOperation"));
	for (int generation = 0; generation < 3; generation++)
		set_collections(benchmark, generation, member_real(memory, keys[generation]),
				operations);
}

static struct measure *measure_of_metric(struct json descriptor)
{
	struct view title = member_text(descriptor, "DisplayName");
	struct view unit = member_text(descriptor, "Unit");
	struct measure *measure = counter_measure(title, title);
	struct traits *traits = &measure->traits;

	traits->higher_is_better |=
		json_object_get_boolean(json_member(descriptor, "TheGreaterTheBetter").value);
	if (view_is(unit, "B") || view_is(unit, "ns"))
		traits->unit = view_is(unit, "B") ? UNIT_BYTES : UNIT_NS;
	return measure;
}

/* The GC counts are among these too, but without the operations that they were counted over. */
static void add_metrics(struct sample *once, struct json metrics)
{
	FOR_ITEMS (metric, metrics) {
		struct json descriptor = json_member(metric, "Descriptor");
		struct diagnostic meaning = find_diagnostic(member_text(descriptor, "DisplayName"));

		if (!meaning.measure)
			meaning.measure = measure_of_metric(descriptor);
		if (!meaning.counts_collections || !find_value(once, meaning.measure))
			set_value(once, meaning.measure,
				  member_real(metric, "Value") * meaning.scale);
	}
}

void read_dotnet_json(struct reader *reader)
{
	FOR_ITEMS (report, json_member(reader->document, "Benchmarks")) {
		struct json statistics = json_member(report, "Statistics");
		struct benchmark *benchmark = add_named(reader, report);

		if (!statistics.value) {
			fail_benchmark(benchmark, VIEW(NO_RESULTS));
			continue;
		}
		add_samples(benchmark, report, statistics);
		add_memory(benchmark, json_member(report, "Memory"));
		add_metrics(&benchmark->once, json_member(report, "Metrics"));
	}
	end_dotnet_run();
}
