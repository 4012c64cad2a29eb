/* BenchmarkDotNet's NAME-measurements.csv: a row for every iteration of every stage. */
#include <math.h>

#include "cmd/bench-to-tsv/dotnet.h"
#include "cmd/bench-to-tsv/formats.h"

struct measurement_columns {
	struct csv_reader *csv;
	size_t target, name_space, parameters, job, job_settings;
	size_t launch, mode, stage, nanoseconds, operations, allocated, collections[3];
};

static struct measurement_columns find_columns(struct csv_reader *csv)
{
	struct measurement_columns table = { .csv = csv };

	table.target = csv_require(csv, "Target");
	table.name_space = csv_find(csv, "Target_Namespace");
	table.parameters = csv_find(csv, "Params");
	table.job = csv_find(csv, "Job_Id");
	table.job_settings = csv_find(csv, "Job_Display");
	table.launch = csv_find(csv, "Measurement_LaunchIndex");
	table.mode = csv_require(csv, "Measurement_IterationMode");
	table.stage = csv_find(csv, "Measurement_IterationStage");
	table.nanoseconds = csv_require(csv, "Measurement_Nanoseconds");
	table.operations = csv_require(csv, "Measurement_Operations");
	table.allocated = csv_find(csv, "Allocated_Bytes");
	table.collections[0] = csv_find(csv, "Gen_0");
	table.collections[1] = csv_find(csv, "Gen_1");
	table.collections[2] = csv_find(csv, "Gen_2");
	return table;
}

/* Two benchmarks of one name and job id may yet differ in namespace or in the job's settings. */
static struct benchmark *benchmark_of_row(struct measurement_columns *table)
{
	const struct csv_reader *csv = table->csv;
	struct view name = required_text(csv, table->target, "a benchmark's name");
	struct view parameters = csv_text(csv, table->parameters);
	struct view settings = csv_text(csv, table->job_settings);
	struct benchmark *benchmark;
	struct buf detail = { 0 };

	if (parameters.len > 0)
		name = results_format("%.*s(%.*s)", VIEW_ARGS(name), VIEW_ARGS(parameters));
	buf_printf(&detail, "%.*s\n%.*s", VIEW_ARGS(csv_text(csv, table->name_space)),
		   VIEW_ARGS(settings));
	benchmark = identify_benchmark(name, csv_text(csv, table->job), buf_view(&detail));
	buf_free(&detail);
	if (benchmark->settings.len == 0)
		with_settings(benchmark, text_matches(settings, "\\((?<settings>\\w+=.*)\\)$")
						 ? captured("settings")
						 : VIEW(""));
	return benchmark;
}

/* The format is 0.## in the user's culture, or ? for unknown. */
static double cell_real(const struct measurement_columns *table, size_t column)
{
	struct view text = csv_text(table->csv, column);
	double real = NAN;

	if (!view_is(text, "?") && !parse_any_locale(text, &real))
		csv_refuse(table->csv, column, "a number");
	return real;
}

/* The memory is measured over one more iteration of the same length, and repeated in every row. */
static void add_row(struct measurement_columns *table, struct benchmark *benchmark)
{
	double operations = cell_real(table, table->operations);

	if (table->launch != NOT_FOUND)
		benchmark->fork = (uint32_t)csv_number(table->csv, table->launch).integer;
	add_timing(benchmark, cell_real(table, table->nanoseconds) / operations);
	if (table->allocated != NOT_FOUND)
		set_own(&benchmark->once, "allocated_bytes", cell_real(table, table->allocated));
	for (int generation = 0; generation < 3; generation++)
		if (table->collections[generation] != NOT_FOUND)
			set_collections(benchmark, generation,
					cell_real(table, table->collections[generation]),
					operations);
}

void read_dotnet_measurements(struct reader *reader)
{
	struct measurement_columns table = find_columns(open_csv_here(reader));

	while (csv_next(table.csv)) {
		struct benchmark *benchmark = benchmark_of_row(&table);

		if (is_workload_result(required_text(table.csv, table.mode, "a kind of iteration"),
				       csv_text(table.csv, table.stage)))
			add_row(&table, benchmark);
	}
	FOR_EACH (benchmark, current_run())
		if (!(*benchmark)->first)
			fail_benchmark(*benchmark, VIEW(NO_RESULTS));
	end_dotnet_run();
	csv_close(table.csv);
}
