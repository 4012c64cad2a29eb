#include "cmd/job-gate/results.h"

struct results results_start(const struct plan *plan, struct paired_cases paired,
			     const char *samples_path)
{
	return (struct results){
		.plan = plan,
		.paired = paired,
		.samples = samples_open(samples_path, &plan->header, plan->labels),
		.cases = allocate(plan->cases.len, sizeof(struct case_results)),
	};
}

static size_t side_count(const struct results *results, size_t case_number)
{
	return results->plan->cases.at[case_number].sides.len;
}

static struct paired_case *paired_of(const struct results *results,
				     const struct benchmark *benchmark, size_t side)
{
	return &results->paired.cases.at[benchmark->paired + side - 1];
}

static void add_benchmark(struct results *results, size_t case_number, const struct view *labels)
{
	size_t count = labels ? results->labels.width : 0, sides = side_count(results, case_number);
	struct benchmark *benchmark = arena_allocate(&results->arena, sizeof *benchmark);

	*benchmark = (struct benchmark){ allocate(count, sizeof *labels), count,
					 allocate(sides, sizeof(struct side)),
					 results->paired.cases.len };
	for (size_t i = 0; i < count; i++)
		benchmark->labels[i] = arena_copy(&results->arena, labels[i]);
	for (size_t side = 0; side < sides; side++) {
		sample_clear(&benchmark->sides[side].sample, &results->paired);
		if (side > 0)
			paired_add_case(&results->paired);
	}
	ARRAY_PUSH(results->cases[case_number].benchmarks, benchmark);
	ARRAY_PUSH(results->benchmarks, benchmark);
}

/* Empty labels add nothing to the key, as a round may lack their columns. */
struct benchmark *results_benchmark(struct results *results, size_t case_number,
				    const struct view *labels)
{
	struct buf key = { 0 };

	buf_add(&key, KEY_OF(case_number));
	for (size_t i = 0; labels && i < results->labels.width; i++)
		if (labels[i].len > 0) {
			buf_printf(&key, "%zu,%zu,", i, labels[i].len);
			buf_add(&key, labels[i]);
		}

	size_t number = intern_add(&results->names, buf_view(&key));

	buf_free(&key);
	if (number == results->benchmarks.len)
		add_benchmark(results, case_number, labels);
	return results->benchmarks.at[number];
}

void results_end_round(struct results *results, size_t case_number, uint64_t round, bool is_warmup)
{
	struct case_results *one = &results->cases[case_number];

	for (size_t i = 0; i < one->benchmarks.len; i++) {
		struct benchmark *benchmark = one->benchmarks.at[i];
		struct sample *base = &benchmark->sides[0].sample;

		for (size_t side = side_count(results, case_number); side-- > 0;) {
			struct sample *sample = &benchmark->sides[side].sample;

			if (side > 0 &&
			    (!is_warmup || MAX(base->status, sample->status) != STATUS_PASS))
				paired_add_round(&results->paired,
						 paired_of(results, benchmark, side), round, base,
						 sample);
			one->has_failed |= status_is_bad(sample->status);
			sample_clear(sample, &results->paired);
		}
	}
}

bool results_is_open(const struct results *results, size_t case_number)
{
	const struct case_results *one = &results->cases[case_number];
	bool is_open = one->benchmarks.len == 0;

	for (size_t i = 0; i < one->benchmarks.len; i++)
		for (size_t side = 1; side < side_count(results, case_number); side++)
			is_open |= paired_is_open(&results->paired,
						  paired_of(results, one->benchmarks.at[i], side));
	return is_open && !one->has_failed;
}

/* A row is named by its job's keys, SCRIPT's further labels and the variant. */
static void write_benchmark(const struct results *results, size_t case_number,
			    const struct benchmark *benchmark, const column_list *keys,
			    struct comparison_writer *writer, const char *stop)
{
	const struct plan *plan = results->plan;
	struct view *cells = allocate(keys->len, sizeof *cells);
	struct buf key = { 0 };

	for (size_t i = 0; i < plan->keys.len; i++)
		cells[i] = plan_job(plan, case_number, 0)->cells[plan->keys.at[i]];
	for (size_t i = 0; i < benchmark->label_count; i++)
		cells[plan->keys.len + i] = benchmark->labels[i];
	for (size_t side = 1; side < side_count(results, case_number); side++) {
		cells[keys->len - 1] = plan_job(plan, case_number, side)->cells[plan->variant];
		key.len = 0;
		key_add(&key, cells, keys);
		paired_write(&results->paired, paired_of(results, benchmark, side), writer,
			     (struct row_name){ .key = buf_view(&key), .count = keys->len }, stop);
	}
	buf_free(&key);
	free(cells);
}

void results_write(struct results *results, const struct metric_options *options,
		   struct failing failing, struct tally *tally, const char *stop)
{
	const struct plan *plan = results->plan;
	struct header header = { 0 };
	column_list keys = { 0 };

	for (size_t i = 0; i < plan->keys.len; i++)
		ARRAY_PUSH(keys, header_add(&header, header_name(&plan->header, plan->keys.at[i])));
	for (size_t i = 0; i < results->labels.width; i++)
		ARRAY_PUSH(keys, header_add(&header, header_name(&results->labels, i)));
	ARRAY_PUSH(keys, header_add(&header, header_name(&plan->header, plan->variant)));

	struct comparison_writer writer =
		comparison_start(&header, &keys, ROUNDS_COLUMNS, failing, tally);

	if (results->paired.tests > 0)
		comparison_check_higher(&writer, options, &results->samples.names);
	else
		tally->comparisons = false; /* so that rows that only skip are no pass */
	for (size_t number = 0; number < plan->cases.len; number++) {
		const struct case_results *one = &results->cases[number];

		if (one->benchmarks.len == 0)
			results_benchmark(results, number, NULL);
		for (size_t i = 0; i < one->benchmarks.len; i++)
			write_benchmark(results, number, one->benchmarks.at[i], &keys, &writer,
					one->has_failed ? "another run of the case went wrong"
							: stop);
	}
}
