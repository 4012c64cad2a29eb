/*
 * The file of -details: a row for each context. A diff has the columns `Base X` and `Diff X`, and
 * a replay just `X`. The sums are those of aggregate_diff_metrics in superpmi.py.
 */
#include "cmd/superpmi-to-tsv/details.h"

#include <math.h>

#include "common/stream/column_name.h"

static const struct {
	const char *theirs, *ours;
} RENAMED[] = {
	{ "size", "code_bytes" },
	{ "actual_code_bytes", "code_bytes" },
	{ "bytes_allocated", "allocated_bytes" },
};

/* A measure, and its column for each JIT in the file. */
struct metric {
	size_t measure;
	size_t column[SIDE_COUNT];
};

struct details {
	struct csv_reader *csv;
	struct collection *collection;
	size_t jit_count;
	enum side first_side;
	size_t result[SIDE_COUNT], perf_score[SIDE_COUNT], min_opts, has_diff;
	ARRAY(struct metric) metrics;
	double log_score_ratio[GROUP_COUNT];
};

static bool describes_context(struct view name)
{
	return view_is_one_of(
		name, "context context_size method_full_name tier_name result min_opts minopts");
}

/* Our name for the metric in a column of the first JIT; empty if the column holds none. */
static struct view metric_name(const struct details *details, struct view words)
{
	if (details->jit_count == 2 && !view_take(&words, "base_"))
		return VIEW("");
	for (size_t i = 0; i < LENGTH_OF(RENAMED); i++)
		if (csv_same_name(words, view_of(RENAMED[i].theirs)))
			return view_of(RENAMED[i].ours);
	return describes_context(words) ? VIEW("") : words;
}

static void find_metrics(struct details *details, struct totals *totals)
{
	const struct csv_reader *csv = details->csv;
	struct intern seen = { 0 };
	struct buf text = { 0 };

	for (size_t column = 0; column < csv->width; column++) {
		struct metric metric = { .column = { column } };
		struct view name;

		text.len = 0;
		column_name_add(&text, csv->names[column]);
		name = metric_name(details, buf_view(&text));
		/* For a time the files had both `size` and ActualCodeBytes. */
		if (name.len == 0 || intern_find(&seen, name) != NOT_FOUND)
			continue;
		intern_add(&seen, name);
		metric.measure = totals_measure(totals, name);
		if (details->jit_count == 2)
			metric.column[DIFF] = csv_require(
				csv, buf_format(&text, "Diff%s",
						view_after(csv->names[column], strlen("Base")).at)
					     .at);
		ARRAY_PUSH(details->metrics, metric);
	}
	intern_free(&seen);
	buf_free(&text);
}

static void find_columns(struct details *details, struct totals *totals)
{
	const struct csv_reader *csv = details->csv;

	details->result[BASE] = csv_find(csv, "Result");
	details->jit_count = details->result[BASE] == NOT_FOUND ? 2 : 1;
	details->has_diff = details->perf_score[BASE] = NOT_FOUND;
	if (details->jit_count == 2) {
		details->first_side = BASE;
		details->result[BASE] = csv_require(csv, "Base result");
		details->result[DIFF] = csv_require(csv, "Diff result");
		details->has_diff = csv_require(csv, "Has diff");
		details->perf_score[BASE] = csv_find(csv, "Base PerfScore");
		if (details->perf_score[BASE] != NOT_FOUND)
			details->perf_score[DIFF] = csv_require(csv, "Diff PerfScore");
	}
	details->min_opts = csv_require(csv, "MinOpts");
	find_metrics(details, totals);
}

/* Adds to a group, and so to Overall. */
static void add(struct details *details, enum group group, size_t jit, size_t measure,
		struct number value)
{
	size_t side = details->first_side + jit;

	row_add(&details->collection->rows[group][side], measure, value);
	row_add(&details->collection->rows[OVERALL][side], measure, value);
}

/* A group without contexts has totals of 0. */
static void start_at_zero(struct details *details, enum group group, size_t jit)
{
	struct number zero = number_of_integer(0);

	add(details, group, jit, CONTEXTS, zero);
	add(details, group, jit, MISSING_COUNT, zero);
	add(details, group, jit, FAILING_COUNT, zero);
	if (details->has_diff != NOT_FOUND)
		add(details, group, jit, CONTEXTS_WITH_DIFFS, zero);
	for (size_t i = 0; i < details->metrics.len; i++)
		add(details, group, jit, details->metrics.at[i].measure, zero);
}

static bool is_true(const struct csv_reader *csv, size_t column)
{
	if (!view_is_one_of(csv_text(csv, column), "True False"))
		csv_refuse(csv, column, "True or False");
	return view_is_one_of(csv_text(csv, column), "True");
}

/* Counts a miss or an error, and returns whether the JIT compiled the context. */
static bool count_result(struct details *details, enum group group, size_t jit)
{
	struct view result = csv_text(details->csv, details->result[jit]);

	if (view_is_one_of(result, "Success"))
		return true;
	if (!view_is_one_of(result, "Miss Error"))
		csv_refuse(details->csv, details->result[jit], "Success, Miss or Error");
	add(details, group, jit, view_is_one_of(result, "Miss") ? MISSING_COUNT : FAILING_COUNT,
	    number_of_integer(1));
	return false;
}

static double log_score(const struct details *details, enum side side)
{
	return log(fmax(csv_number(details->csv, details->perf_score[side]).real, 1));
}

static void add_context(struct details *details)
{
	const struct csv_reader *csv = details->csv;
	enum group group = is_true(csv, details->min_opts) ? MIN_OPTS : FULL_OPTS;
	bool compiled = true;

	for (size_t jit = 0; jit < details->jit_count; jit++)
		compiled &= count_result(details, group, jit);
	if (!compiled)
		return;
	for (size_t jit = 0; jit < details->jit_count; jit++) {
		add(details, group, jit, CONTEXTS, number_of_integer(1));
		if (details->has_diff != NOT_FOUND && is_true(csv, details->has_diff))
			add(details, group, jit, CONTEXTS_WITH_DIFFS, number_of_integer(1));
		FOR_EACH (metric, details->metrics)
			add(details, group, jit, metric->measure,
			    csv_number(csv, metric->column[jit]));
	}
	if (details->perf_score[BASE] != NOT_FOUND) {
		double ratio = log_score(details, DIFF) - log_score(details, BASE);

		details->log_score_ratio[group] += ratio;
		details->log_score_ratio[OVERALL] += ratio;
	}
}

/* The geometric mean of the PerfScore ratios over the contexts that `counter` counts. */
static void add_relative_score(struct details *details, size_t measure, size_t counter)
{
	for (enum group group = 0; group < GROUP_COUNT; group++) {
		total_list *rows = details->collection->rows[group];
		double count = rows[BASE].at[counter].value.real;
		double mean = count > 0 ? details->log_score_ratio[group] / count : 0;

		row_add(&rows[BASE], measure, number_of_integer(1));
		row_add(&rows[DIFF], measure, number_of_real(exp(mean)));
	}
}

void read_details(struct csv_reader *csv, struct totals *totals, struct collection *collection,
		  enum side side)
{
	struct details details = { .csv = csv, .collection = collection, .first_side = side };

	find_columns(&details, totals);
	for (size_t jit = 0; jit < details.jit_count; jit++) {
		claim_side(collection, (enum side)(details.first_side + jit), csv->input);
		start_at_zero(&details, MIN_OPTS, jit);
		start_at_zero(&details, FULL_OPTS, jit);
	}
	while (csv_next(csv))
		add_context(&details);
	if (details.perf_score[BASE] != NOT_FOUND) {
		add_relative_score(&details, totals_measure(totals, VIEW("relative_perf_score")),
				   CONTEXTS);
		add_relative_score(&details,
				   totals_measure(totals, VIEW("relative_perf_score_in_diffs")),
				   CONTEXTS_WITH_DIFFS);
	}
	free(details.metrics.at);
}
