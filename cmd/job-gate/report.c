#include "cmd/job-gate/report.h"

#include "cmd/job-gate/metrics.h"

bool report_is_red(const struct results *results, const struct failing *failing)
{
	for (size_t number = 0; number < results->plan->cases.len; number++)
		if (results_has_failed(results, number))
			return true;
	FOR_EACH (one, results->paired.cases) {
		for (size_t i = 0; one->base_failures == 0 && i < one->metrics.len; i++) {
			if (paired_is_open(one) &&
			    one->metrics.at[i].test.verdict == VERDICT_INCONCLUSIVE)
				continue;

			struct judgement judgement = paired_judgement(one, i);

			if (verdict_status(failing, &judgement) == STATUS_FAIL)
				return true;
		}
	}
	return false;
}

/* A base that lacks a harness fails under no name, and the candidate's benchmarks say `new`. */
static bool is_told_by_others(const struct results *results, const struct benchmark *benchmark,
			      const struct paired_case *paired)
{
	return !benchmark->has_labels &&
	       results->cases[benchmark->case_number].benchmarks.len > 1 &&
	       paired->base_failures > 0 && paired->ending == VERDICT_MISSING;
}

/* A row is named by its job's keys, SCRIPT's further labels and the variant. */
static void write_benchmark(struct results *results, const struct benchmark *benchmark,
			    const column_list *keys, struct comparison_writer *writer,
			    const char *stop)
{
	const struct plan *plan = results->plan;
	struct view *cells = allocate(keys->len, sizeof *cells);
	struct buf key = { 0 };

	metrics_add(results, benchmark, NULL);
	for (size_t i = 0; i < plan->keys.len; i++)
		cells[i] = plan_job(plan, benchmark->case_number, 0)->cells[plan->keys.at[i]];
	for (size_t i = 0; i < benchmark->label_count; i++)
		cells[plan->keys.len + i] = benchmark->labels[i];
	for (size_t side = 1; side < side_count(results, benchmark->case_number); side++) {
		struct paired_case *paired = paired_of(results, benchmark, side);

		cells[keys->len - 1] =
			plan_job(plan, benchmark->case_number, side)->cells[plan->variant];
		key.len = 0;
		key_add(&key, cells, keys);
		if (paired->rounds > 0 && paired->why.len == 0 &&
		    paired->metrics.at[0].test.base.len + paired->metrics.at[0].why.len == 0) {
			paired->ending = VERDICT_UNCHECKED;
			buf_add_str(&paired->why, "--metric matches none of its figures");
		}
		if (!is_absent(results, benchmark, side) &&
		    !is_told_by_others(results, benchmark, paired))
			paired_write(&results->paired, paired, writer,
				     (struct row_name){ .key = buf_view(&key), .count = keys->len },
				     stop);
	}
	buf_free(&key);
	free(cells);
}

/* One that the base ran, and does not know. */
static bool has_new_case(const struct paired_cases *paired)
{
	for (size_t i = 0; i < paired->cases.len; i++)
		if (paired->cases.at[i].base_failures > 0)
			return true;
	return false;
}

void report_comparison(struct results *results, struct failing failing, struct tally *tally,
		       const char *stop)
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
		comparison_check_higher(&writer, &results->request.terms, &results->samples.names);
	else if (!has_new_case(&results->paired))
		tally->comparisons = false; /* so that rows that only skip are no pass */
	for (size_t number = 0; number < plan->cases.len; number++) {
		const struct case_results *one = &results->cases[number];
		const char *why = results_has_failed(results, number)
					  ? "another run of the case went wrong"
					  : stop;

		if (one->benchmarks.len == 0 && !one->is_left_out)
			results_benchmark(results, number, NULL);
		for (size_t i = 0; i < one->benchmarks.len; i++)
			if (!one->benchmarks.at[i]->is_left_out)
				write_benchmark(results, one->benchmarks.at[i], &keys, &writer,
						why);
	}
}

static void put_figures(struct tsv_writer *out, struct tally *tally, struct paired_case *one,
			struct paired_metric *judged, const char *stop)
{
	struct numbers *values = &judged->test.base;
	struct number figures[] = { numbers_percentile(values, 50), numbers_percentile(values, 0),
				    numbers_percentile(values, 100) };
	struct view why = buf_view(one->why.len > 0 ? &one->why : &judged->why);
	struct buf text = { 0 };

	view_take(&why, "each side ");
	if (why.len == 0 && (values->len == 0 || stop))
		why = view_of(stop);
	buf_add(&text, why);
	for (size_t i = 0; why.len == 0 && i < LENGTH_OF(figures); i++) {
		buf_add_str(&text, (const char *[]){ "", " (", " to " }[i]);
		add_readable(&text, figures[i], judged->metric.unit);
	}
	if (why.len == 0)
		buf_printf(&text, ") in %zu runs", values->len);
	tsv_put(out, judged->metric.name);
	result_put(out, tally, why.len > 0 ? STATUS_FAIL : STATUS_PASS, buf_view(&text));
	tsv_put_uint(out, values->len);
	for (size_t i = 0; i < LENGTH_OF(figures); i++)
		tsv_put_number(out, figures[i]);
	tsv_put(out, buf_view(&one->errors));
	tsv_end_row(out);
	buf_free(&text);
}

void report_figures(struct results *results, struct tally *tally, const char *stop)
{
	struct header header = { 0 };

	header_add_words(&header, "variant");
	header_add_first(&header, &results->labels, results->labels.width);
	header_add_words(&header, "metric status message runs median min max " STDERR_COLUMN);

	struct tsv_writer out = tsv_stdout(&header);

	if (results->benchmarks.len == 0)
		results_benchmark(results, 0, NULL);
	for (size_t number = 0; number < results->benchmarks.len; number++) {
		const struct benchmark *benchmark = results->benchmarks.at[number];
		struct paired_case *one = paired_of(results, benchmark, 1);

		metrics_add(results, benchmark, NULL);
		for (size_t metric = 0; !benchmark->is_left_out && metric < one->metrics.len;
		     metric++) {
			tsv_put(&out, plan_job(results->plan, 0, 0)->cells[results->plan->variant]);
			for (size_t i = 0; i < results->labels.width; i++)
				tsv_put(&out, i < benchmark->label_count ? benchmark->labels[i]
									 : VIEW(""));
			put_figures(&out, tally, one, &one->metrics.at[metric], stop);
		}
	}
	header_free(&header);
}
