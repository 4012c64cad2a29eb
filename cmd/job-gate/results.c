#include "cmd/job-gate/results.h"

#include <unistd.h>

/* Whether --only wants another value for that label. */
static bool is_unwanted(const struct results *results, struct view label, struct view cell)
{
	for (size_t i = 0; i < results->request.only.len; i++) {
		struct view value = view_of(results->request.only.at[i]), name;

		if (view_split(&value, '=', &name) && view_equal(name, label) &&
		    !view_equal(value, cell))
			return true;
	}
	return false;
}

struct results results_start(struct plan *plan, struct request request)
{
	struct results results = {
		.plan = plan,
		.request = request,
		.paired.shards = request.shards,
		.samples = row_table_start(&plan->header, plan->labels),
		.cases = allocate(plan->cases.len, sizeof(struct case_results)),
	};

	for (size_t number = 0; number < plan->cases.len; number++) {
		for (size_t i = 0; i < plan->keys.len; i++)
			results.cases[number].is_left_out |=
				is_unwanted(&results, header_name(&plan->header, plan->keys.at[i]),
					    plan_job(plan, number, 0)->cells[plan->keys.at[i]]);
	}
	if (request.samples_path)
		results.samples_file = output_create(request.samples_path);
	return results;
}

static void add_benchmark(struct results *results, size_t case_number, const struct view *labels)
{
	size_t count = labels ? results->labels.width : 0, sides = side_count(results, case_number);
	size_t least_rounds = MAX(results->request.least_rounds,
				  results->plan->cases.at[case_number].least_rounds);
	struct benchmark *benchmark = arena_allocate(&results->arena, sizeof *benchmark);

	*benchmark = (struct benchmark){ case_number, allocate(count, sizeof *labels), count,
					 .sides = allocate(sides, sizeof(struct side)),
					 .paired = results->paired.cases.len };
	for (size_t i = 0; i < count; i++) {
		benchmark->labels[i] = arena_copy(&results->arena, labels[i]);
		benchmark->has_labels |= labels[i].len > 0;
		benchmark->is_left_out |=
			is_unwanted(results, header_name(&results->labels, i), labels[i]);
	}
	benchmark->is_left_out &= benchmark->has_labels; /* a job that fails has none */
	for (size_t side = 1; side < sides; side++)
		ARRAY_PUSH(results->paired.cases,
			   (struct paired_case){ .least_rounds = least_rounds });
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

void results_end_round(struct results *results, size_t case_number, uint64_t round, bool counts)
{
	const struct case_results *one = &results->cases[case_number];

	for (size_t i = 0; i < one->benchmarks.len; i++) {
		struct benchmark *benchmark = one->benchmarks.at[i];
		struct sample *base = &benchmark->sides[0].sample;

		for (size_t side = 1; side < side_count(results, case_number); side++) {
			struct sample *cand =
				results->request.is_alone ? base : &benchmark->sides[side].sample;
			struct paired_case *paired = paired_of(results, benchmark, side);
			bool is_news = MAX(base->status, cand->status) != STATUS_PASS;
			bool is_due =
				!benchmark->is_resting && !is_absent(results, benchmark, side);

			if (!benchmark->is_left_out &&
			    (is_news || (is_due && (counts || paired_may_be_new(paired)))))
				paired_add_round(paired, round, base, cand);
		}
	}
	results_drop_round(results, case_number);
}

void results_drop_round(struct results *results, size_t case_number)
{
	const struct case_results *one = &results->cases[case_number];

	for (size_t i = 0; i < one->benchmarks.len; i++)
		for (size_t side = 0; side < side_count(results, case_number); side++)
			sample_clear(&one->benchmarks.at[i]->sides[side].sample);
}

/* Where the sides have commands of their own, a base that fails is a mistake and not an old one. */
static bool may_be_new(const struct results *results, const struct benchmark *benchmark,
		       size_t side)
{
	const struct plan *plan = results->plan;

	return paired_may_be_new(paired_of(results, benchmark, side)) &&
	       view_equal(plan_job(plan, benchmark->case_number, 0)->cells[plan->labels],
			  plan_job(plan, benchmark->case_number, side)->cells[plan->labels]);
}

bool results_has_failed(const struct results *results, size_t case_number)
{
	const struct case_results *one = &results->cases[case_number];

	for (size_t i = 0; i < one->benchmarks.len; i++)
		for (size_t side = 1; side < side_count(results, case_number); side++)
			if (paired_has_failed(paired_of(results, one->benchmarks.at[i], side)) &&
			    !may_be_new(results, one->benchmarks.at[i], side))
				return true;
	return false;
}

bool results_benchmark_is_open(const struct results *results, const struct benchmark *benchmark)
{
	for (size_t side = 1; side < side_count(results, benchmark->case_number); side++)
		if ((paired_is_open(paired_of(results, benchmark, side)) &&
		     !is_absent(results, benchmark, side)) ||
		    may_be_new(results, benchmark, side))
			return true;
	return false;
}

bool results_is_open(const struct results *results, size_t case_number)
{
	const struct case_results *one = &results->cases[case_number];
	bool is_open = one->benchmarks.len == 0;

	for (size_t i = 0; i < one->benchmarks.len; i++)
		is_open |= results_benchmark_is_open(results, one->benchmarks.at[i]);
	return is_open && !one->is_left_out && !results_has_failed(results, case_number);
}

void results_save(struct results *results, bool is_last)
{
	struct output *file = results->samples_file;

	if (!file || (!is_last && lseek(file->fd, 0, SEEK_CUR) < 0))
		return;
	if (results->samples.out.output && row_table_has_grown(&results->samples)) {
		results->samples_file = output_create(results->request.samples_path);
		output_close(file);
	}
	row_table_write(&results->samples, results->samples_file);
	if (is_last)
		output_close(results->samples_file);
}
