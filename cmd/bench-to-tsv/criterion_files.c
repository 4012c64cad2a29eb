/* What Criterion saves below target/criterion, and the messages of cargo criterion. */
#include <math.h>
#include <unistd.h>

#include "cmd/bench-to-tsv/formats.h"

/* What one iteration gets through. */
struct throughput {
	const char *column; /* NULL if none was declared */
	double amount;
};

static struct throughput throughput_of(struct view kind, double amount)
{
	if (view_is_one_of(kind, "bytes BytesDecimal"))
		return (struct throughput){ "bytes_per_s", amount };
	if (view_is_one_of(kind, "elements"))
		return (struct throughput){ "items_per_s", amount };
	return (struct throughput){ view_is_one_of(kind, "bits") ? "bits_per_s" : NULL, amount };
}

/* A measurement of the user's own, such as of cycles, has another unit. */
static struct sample *add_measured(struct benchmark *benchmark, double value, struct view unit,
				   struct throughput throughput)
{
	double time_ns = value * nanoseconds_in(unit);
	struct sample *sample;

	if (unit.len > 0 && isnan(nanoseconds_in(unit))) {
		sample = add_sample(benchmark);
		set_counter(sample, unit, value);
		return sample;
	}
	sample = add_timing(benchmark, time_ns);
	if (throughput.column)
		set_own(sample, throughput.column, throughput.amount * 1e9 / time_ns);
	return sample;
}

/* Each sample is the total of a batch of iterations. */
static void add_batches(struct benchmark *benchmark, struct json counts, struct json totals,
			struct view unit, struct throughput throughput)
{
	for (size_t i = 0; i < MAX(json_count(counts), json_count(totals)); i++)
		add_measured(benchmark,
			     json_real(json_item(totals, i)) / json_real(json_item(counts, i)),
			     unit, throughput);
}

static struct view folder_of(const char *path)
{
	const char *slash = strrchr(path, '/');

	return view_between(path, slash ? slash + 1 : path);
}

/* Returns the name that benchmark.json gives. */
static struct view read_description(const char *path, struct throughput *throughput)
{
	struct input *in = input_open(path);
	struct view text = read_text(in, LONGEST_JSON_LINE);
	struct json description = json_parse(in, &text);

	FOR_MEMBERS (kind, json_member(description, "throughput"))
		*throughput = throughput_of(view_of(kind.key), json_object_get_double(kind.value));
	text = results_keep(member_text(description, "full_id"));
	json_object_put(description.value);
	input_close(in);
	return text;
}

/* The files of one folder are about one run of one benchmark, which they do not name. */
static struct benchmark *benchmark_of_folder(struct reader *reader, struct throughput *throughput)
{
	struct view folder = folder_of(reader->input->name);
	struct view path = results_keep(results_format("%.*sbenchmark.json", VIEW_ARGS(folder)));
	struct view name = VIEW("Criterion");
	struct benchmark **benchmark;

	if (folder.len > 0 || !view_is(view_of(reader->input->name), "stdin")) {
		if (access(path.at, F_OK) == 0)
			name = read_description(path.at, throughput);
		else if (text_matches(folder,
				      "^(?|(?:.*/)?criterion/(?<name>.+)|(?:.*/)?(?<name>[^/]+)(?=/"
				      "(?:new|base)/$))/[^/]+/$"))
			name = captured("name");
	}
	if (view_is(name, "Criterion")) {
		warning("%s: no benchmark.json beside it names the benchmark", reader->input->name);
		return add_benchmark(name, VIEW(""));
	}
	benchmark = marked_benchmark(path);
	if (!*benchmark)
		*benchmark = add_benchmark(name, VIEW(""));
	return *benchmark;
}

void read_criterion_sample(struct reader *reader)
{
	struct throughput throughput = { 0 };
	struct benchmark *benchmark = benchmark_of_folder(reader, &throughput);

	add_batches(benchmark, json_member(reader->document, "iters"),
		    json_member(reader->document, "times"), VIEW("ns"), throughput);
	FOR_ITEMS (time, json_member(reader->document, "times"))
		benchmark->measured_ns += json_real(time);
}

void read_criterion_estimates(struct reader *reader)
{
	double median = member_real(json_member(reader->document, "median"), "point_estimate");
	struct throughput throughput = { 0 };
	struct benchmark *benchmark = benchmark_of_folder(reader, &throughput);

	add_measured(benchmark, median, VIEW("ns"), throughput)->statistic = MEDIAN;
}

static struct benchmark *benchmark_of_row(const struct csv_reader *csv)
{
	struct buf name = { 0 };

	buf_add(&name, required_text(csv, csv_require(csv, "group"), "a benchmark's name"));
	buf_add_part(&name, "/", csv_text(csv, csv_require(csv, "function")));
	buf_add_part(&name, "/", csv_text(csv, csv_require(csv, "value")));
	return get_benchmark(results_take(&name), VIEW(""));
}

/* Before version 0.3, raw.csv had only times. Batches never shrink, but a cut count does. */
void read_criterion_csv(struct reader *reader)
{
	struct view text = input_peek(reader->input, INPUT_MAX_LINE);
	bool is_ended = view_ends_with(text, "\n") || view_ends_with(text, "\r");
	struct csv_reader *csv = open_csv_here(reader);
	size_t old_total = csv_find(csv, "sample_time_nanos");
	size_t total =
		old_total == NOT_FOUND ? csv_require(csv, "sample_measured_value") : old_total;
	size_t unit = old_total == NOT_FOUND ? csv_require(csv, "unit") : NOT_FOUND;
	size_t count = csv_require(csv, "iteration_count");
	size_t kind = csv_find(csv, "throughput_type");
	size_t amount = kind == NOT_FOUND ? NOT_FOUND : csv_require(csv, "throughput_num");
	double batch = INFINITY, batch_before = 0;

	while (csv_next(csv)) {
		struct benchmark *benchmark = benchmark_of_row(csv);
		struct throughput throughput = throughput_of(csv_text(csv, kind), 0);
		struct view measured_in =
			unit == NOT_FOUND ? VIEW("ns") : required_text(csv, unit, "a unit");

		if (throughput.column)
			throughput.amount = csv_number(csv, amount).real;
		batch_before = batch;
		batch = csv_number(csv, count).real;
		add_measured(benchmark, csv_number(csv, total).real / batch, measured_in,
			     throughput);
	}
	if (!is_ended && batch < batch_before)
		die_at_line(reader->input, "the last row ends early; was the file cut short?");
	csv_close(csv);
}

/* A run has each id once, so one that comes again is from another launch. */
void read_criterion_messages(struct reader *reader)
{
	do {
		struct json message, rate;
		struct benchmark *benchmark;

		if (line_matches(reader, "^thread '.*' .*panicked at |^[Ee]rror: "))
			fail_file(reader->line);
		if (!view_starts_with(reader->line, "{"))
			continue;
		message = parse_json_line(reader);
		if (!view_is(member_text(message, "reason"), "benchmark-complete"))
			continue;
		rate = json_item(json_member(message, "throughput"), 0);
		benchmark = get_benchmark(member_text(message, "id"), VIEW(""));
		benchmark->fork++;
		add_batches(benchmark, json_member(message, "iteration_count"),
			    json_member(message, "measured_values"),
			    view_trim(member_text(message, "unit")),
			    throughput_of(member_text(rate, "unit"),
					  member_real(rate, "per_iteration")));
	} while (next_line(reader));
}
