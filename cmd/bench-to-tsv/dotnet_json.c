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
	return add_benchmark(reader->results, name, display.job);
}

static void add_measurements(struct reader *reader, struct benchmark *benchmark, json_object *all)
{
	for (size_t i = 0; i < item_count(all); i++) {
		json_object *one = json_object_array_get_idx(all, i);

		if (is_workload_result(member_text(reader, one, "IterationMode"),
				       member_text(reader, one, "IterationStage")))
			add_timing(reader->results, benchmark,
				   member_real(reader, one, "Nanoseconds") /
					   member_real(reader, one, "Operations"));
	}
}

/* Older reports lack OriginalValues, and brief ones lack Measurements. */
static void add_samples(struct reader *reader, struct benchmark *benchmark, json_object *report,
			json_object *statistics)
{
	json_object *values = member_array(reader, statistics, "OriginalValues");

	for (size_t i = 0; i < item_count(values); i++)
		add_timing(reader->results, benchmark,
			   item_real(reader, values, i, "OriginalValues"));
	if (!benchmark->first)
		add_measurements(reader, benchmark, member_array(reader, report, "Measurements"));
	if (!benchmark->first) {
		double median = member_real(reader, statistics, "Median");

		add_timing(reader->results, benchmark,
			   isnan(median) ? member_real(reader, statistics, "Mean") : median);
	}
}

static void add_memory(struct reader *reader, struct sample *shared, json_object *memory)
{
	static const char *const keys[] = { "Gen0Collections", "Gen1Collections",
					    "Gen2Collections" };
	double operations = member_real(reader, memory, "TotalOperations");

	if (!memory || operations == 0) /* without the MemoryDiagnoser */
		return;
	set_named(reader->results, shared, "allocated_bytes",
		  member_real(reader, memory, "BytesAllocatedPerOperation"));
	for (int generation = 0; generation < 3; generation++)
		set_collections(reader->results, shared, generation,
				member_real(reader, memory, keys[generation]) / operations);
}

static void add_metrics(struct reader *reader, struct sample *shared, json_object *metrics)
{
	for (size_t i = 0; i < item_count(metrics); i++) {
		json_object *metric = json_object_array_get_idx(metrics, i);
		struct view title = member_text(reader, member_object(reader, metric, "Descriptor"),
						"DisplayName");
		struct diagnostic meaning = find_diagnostic(reader->results, title);

		if (meaning.measure == NOT_FOUND)
			meaning.measure = measure_named(reader->results, title);
		set_value(reader->results, shared, meaning.measure,
			  member_real(reader, metric, "Value") * meaning.scale);
	}
}

void read_dotnet_json(struct reader *reader, json_object *benchmarks)
{
	for (size_t i = 0; i < item_count(benchmarks); i++) {
		json_object *report = json_object_array_get_idx(benchmarks, i);
		json_object *statistics = member_object(reader, report, "Statistics");
		struct benchmark *benchmark = add_named(reader, report);

		if (!statistics) {
			fail_benchmark(reader->results, benchmark, VIEW(NO_RESULTS));
			continue;
		}
		add_samples(reader, benchmark, report, statistics);
		add_memory(reader, &benchmark->shared, member_object(reader, report, "Memory"));
		add_metrics(reader, &benchmark->shared, member_array(reader, report, "Metrics"));
	}
}
