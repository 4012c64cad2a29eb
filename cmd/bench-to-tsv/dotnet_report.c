/*
 * BenchmarkDotNet's NAME-report.csv: the summary table, with cells such as "1,234.5 ns". Its
 * separator and its numbers follow different cultures, so the numbers themselves must show their
 * decimal mark. A cell such as 1,234 waits until the whole table has been seen.
 */
#include <math.h>

#include "cmd/bench-to-tsv/dotnet.h"
#include "cmd/bench-to-tsv/formats.h"

static const char TITLE[] = "(?s)^(?<title>.*?)(?: \\[(?<unit>\\S+)\\])?$";
static const char QUANTITY[] = "^(?<number>.*\\d)\\h*+(?<unit>\\D*)$";

/* Markdown shows only those in which the jobs differ. */
static const char JOB_SETTINGS[] =
	"Runtime Toolchain Platform Jit Server Concurrent Force Affinity EnvironmentVariables "
	"Arguments NuGetReferences BuildConfiguration InvocationCount IterationCount IterationTime "
	"LaunchCount RunStrategy UnrollFactor";

struct column {
	struct view title, unit; /* of "Mean [ms]" */
	struct diagnostic meaning;
	bool is_statistic;
};

/* A value that was read with a decimal point, but could have a decimal comma. */
struct doubt {
	struct value *value;
	double with_comma;
	struct view text;
	uint64_t line;
};

struct summary_columns {
	struct reader *reader;
	struct csv_reader *csv;
	struct column *columns;
	size_t type, method, job, time;
	size_t first_parameter, parameters_end;
	size_t earlier_names; /* how many the reports before this one had */
	bool saw_point, saw_comma;
	ARRAY(struct doubt) doubts;
};

/* The last of that title: a parameter may have it too, and parameters come first. */
static size_t find_title(const struct summary_columns *table, const char *title)
{
	for (size_t i = table->csv->width; i-- > 0;)
		if (view_is_one_of(table->columns[i].title, title))
			return i;
	return NOT_FOUND;
}

/* Parameters lie between the job's settings, of which WarmupCount is the last, and the statistics.
 */
static void find_parameters(struct summary_columns *table)
{
	size_t before = csv_find(table->csv, "WarmupCount");
	size_t end = MIN(find_title(table, "Mean"), table->time);

	if (before == NOT_FOUND)
		before = table->job == NOT_FOUND ? table->method : table->job;
	while (table->job != NOT_FOUND && before + 1 < end &&
	       view_is_one_of(table->csv->names[before + 1], JOB_SETTINGS))
		before++;
	if (end < before)
		die_at_line(table->csv->input, "the columns are not in BenchmarkDotNet's order, "
					       "so its parameters cannot be told from its results");
	table->first_parameter = before + 1;
	table->parameters_end = end;
}

static void find_columns(struct summary_columns *table)
{
	const struct csv_reader *csv = table->csv;
	size_t median;

	table->columns = allocate(csv->width, sizeof *table->columns);
	for (size_t i = 0; i < csv->width; i++)
		if (text_matches(csv->names[i], TITLE))
			table->columns[i] = (struct column){ .title = captured("title"),
							     .unit = captured("unit") };
	table->type = csv_find(csv, "Type");
	table->method = csv_require(csv, "Method");
	table->job = csv_find(csv, "Job");
	if (table->type > table->method) /* a parameter of that name */
		table->type = NOT_FOUND;
	median = find_title(table, "Median");
	table->time = find_title(table, "Mean");
	if (median != NOT_FOUND && (table->time == NOT_FOUND || median > table->time))
		table->time = median;
	if (table->time == NOT_FOUND)
		table->time = csv_require(csv, "Mean");
	find_parameters(table);

	for (size_t i = table->parameters_end; i < csv->width; i++) {
		struct column *column = &table->columns[i];

		column->meaning = find_diagnostic(column->title);
		column->is_statistic =
			view_is_one_of(column->title, "Mean Error StdDev Median Ratio");
	}
	table->columns[table->time].meaning =
		(struct diagnostic){ .measure = time_measure(), .scale = 1 };
}

/* Only the file's name tells a report's class, and two classes may have a method of one name. */
static struct view class_of(const struct summary_columns *table, const struct benchmark *benchmark)
{
	const char *path = table->csv->input->name;

	if (text_matches(view_of(path), "(?<class>[^/]+?)(?:-[-\\d]{19})?-report[-.][^/]*$"))
		return captured("class");
	if (intern_add(&table->reader->reported_names, benchmark->name) < table->earlier_names)
		warning("%s: %s is in an earlier report too; taking both as one benchmark", path,
			quoted(benchmark->name));
	return VIEW("");
}

static struct benchmark *benchmark_of_row(const struct summary_columns *table)
{
	const struct csv_reader *csv = table->csv;
	struct benchmark *benchmark;
	struct buf name = { 0 };
	size_t parameters = 0;

	buf_add(&name, csv_text(csv, table->type));
	buf_add(buf_separate(&name, "."), required_text(csv, table->method, "a benchmark's name"));
	for (size_t i = table->first_parameter; i < table->parameters_end; i++)
		if (!view_is(csv_text(csv, i), "?")) /* a parameter of other benchmarks */
			buf_printf(&name, "%s%s: %.*s", parameters++ == 0 ? "(" : ", ",
				   csv->names[i].at, VIEW_ARGS(csv_text(csv, i)));
	buf_add_str(&name, parameters > 0 ? ")" : "");
	benchmark = add_benchmark(results_take(&name), csv_text(csv, table->job));
	return with_settings(benchmark, class_of(table, benchmark));
}

/* BenchmarkDotNet's KB is 1024 bytes. A count has no unit. */
static double bytes_in(struct view unit)
{
	size_t power = unit.len == 0 ? 0 : view_place_among(unit, "B KB MB GB TB");

	return power == NOT_FOUND ? NAN : pow(1024, (double)power);
}

/* A cell as it reads with each decimal mark; NAN where it cannot be read so. */
struct quantity {
	double with_point, with_comma;
	struct view unit;
};

static struct quantity read_quantity(struct summary_columns *table, size_t column)
{
	struct quantity quantity = { NAN, NAN, table->columns[column].unit };
	struct number number;

	if (!text_matches(csv_text(table->csv, column), QUANTITY))
		return quantity;
	if (captured("unit").len > 0)
		quantity.unit = captured("unit");
	if (parse_local_number(captured("number"), '.', &number))
		quantity.with_point = number.real;
	if (parse_local_number(captured("number"), ',', &number))
		quantity.with_comma = number.real;
	table->saw_point |= !isnan(quantity.with_point) && isnan(quantity.with_comma);
	table->saw_comma |= !isnan(quantity.with_comma) && isnan(quantity.with_point);
	return quantity;
}

static void read_measure(struct summary_columns *table, struct sample *sample, size_t column)
{
	struct diagnostic meaning = table->columns[column].meaning;
	struct view text = csv_text(table->csv, column);
	struct quantity cell = read_quantity(table, column);
	bool is_time = column == table->time;
	double scale = meaning.scale * (is_time ? nanoseconds_in(cell.unit) : bytes_in(cell.unit));
	double real = scale * (isnan(cell.with_point) ? cell.with_comma : cell.with_point);

	if (!is_time && (text.len == 0 || view_is_one_of(text, "- ? NA N/A")))
		real = view_is(text, "-") ? 0 : NAN;
	else if (!(real >= 0))
		csv_refuse(table->csv, column,
			   is_time ? "a time with its unit" : "a size or a count");
	set_value(sample, meaning.measure, real);
	if (islessgreater(cell.with_point, cell.with_comma))
		ARRAY_PUSH(table->doubts,
			   (struct doubt){ sample->values, cell.with_comma * scale,
					   results_keep(text), table->csv->input->line });
}

static void read_row(struct summary_columns *table)
{
	struct benchmark *benchmark = benchmark_of_row(table);
	struct sample *sample;

	if (view_is_one_of(csv_text(table->csv, table->time), "NA N/A")) {
		fail_benchmark(benchmark, VIEW(NO_RESULTS));
		return;
	}
	sample = add_sample(benchmark);
	for (size_t i = table->parameters_end; i < table->csv->width; i++) {
		if (table->columns[i].meaning.measure)
			read_measure(table, sample, i);
		else if (table->columns[i].is_statistic)
			read_quantity(table, i); /* for what it shows of the decimal mark */
	}
}

/*
 * A generation that is 0 in every row has no column. The report does not say how many GCs a figure
 * stands for: it may be two, and an iteration of half a second has no room for a fraction of one.
 */
static void complete_collections(struct sample *sample)
{
	const struct value *time = find_value(sample, time_measure());
	const struct value *bytes = find_value(sample, own_measure("allocated_bytes"));

	for (size_t i = 0; i < LENGTH_OF(GENERATION_COLUMNS); i++) {
		struct value *count = find_value(sample, own_measure(GENERATION_COLUMNS[i]));

		if (!count && bytes && !isnan(bytes->real))
			count = set_own(sample, GENERATION_COLUMNS[i], 0);
		if (count)
			count->resolution = fmax(count->real / 2, fmin(time->real / 5e8, 1));
	}
}

static void settle_doubts(struct summary_columns *table)
{
	/* No culture has a comma both between cells and before decimals. */
	if (!table->saw_comma && table->csv->separator == ',')
		return;
	FOR_EACH (doubt, table->doubts) {
		/* 8.695 alone has a point, as by default: the other kind of table has commas. */
		if (!table->saw_comma && !view_find(doubt->text, ","))
			continue;
		if (table->saw_point == table->saw_comma)
			die("%s:%ju: %s could have a decimal mark or a thousands mark, and no "
			    "other cell settles it; use the JSON report",
			    table->csv->input->name, (uintmax_t)doubt->line, quoted(doubt->text));
		if (table->saw_comma)
			doubt->value->real = doubt->with_comma;
	}
}

void read_dotnet_summary(struct reader *reader, struct csv_reader *csv)
{
	struct summary_columns table = { .reader = reader, .csv = csv };

	table.earlier_names = reader->reported_names.count;
	find_columns(&table);
	while (csv_next(table.csv))
		read_row(&table);
	settle_doubts(&table);
	FOR_EACH (benchmark, current_run())
		if ((*benchmark)->first)
			complete_collections((*benchmark)->first);
	end_dotnet_run();
	csv_close(table.csv);
	free(table.columns);
	free(table.doubts.at);
}

void read_dotnet_report(struct reader *reader)
{
	read_dotnet_summary(reader, open_csv_here(reader));
}
