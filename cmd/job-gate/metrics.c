#include "cmd/job-gate/metrics.h"

#include "common/base/text.h"

/* The candidate's, which is the newer. */
static struct view setting_of(const struct plan *plan, size_t case_number, enum job_column setting)
{
	struct view cell = plan_setting(plan, plan_job(plan, case_number, 1), setting);

	return cell.len > 0 ? cell : plan_setting(plan, plan_job(plan, case_number, 0), setting);
}

static void add_thresholds(struct metric_options *terms, struct view cell, const limit_list *given)
{
	struct cli_option option = THRESHOLD_OPTION(*terms);

	terms->thresholds = (limit_list){ 0 };
	for (struct view line; view_split(&cell, '\n', &line);)
		if (view_trim(line).len > 0)
			set_threshold(&option, view_dup(view_trim(line)));
	for (size_t i = 0; i < given->len; i++)
		if (given->at[i].metrics.len == 0)
			terms->thresholds.len = 0;
	ARRAY_APPEND(terms->thresholds, *given);
}

void metrics_start_case(struct results *results, size_t case_number)
{
	const struct plan *plan = results->plan;
	struct case_results *one = &results->cases[case_number];
	struct view names = setting_of(plan, case_number, JOB_METRICS);
	struct cli_option option = { "metrics", CLI_NAMES(&one->choice.names) };

	one->choice = results->request.choice;
	if (!is_choice_made(&one->choice) && names.len > 0)
		cli_set_names(&option, view_dup(names));
	for (size_t i = 0; i < one->choice.names.len; i++)
		if (header_find(&plan->header, view_of(one->choice.names.at[i])) < plan->labels)
			die("--metrics: %s is a label, and so cannot be compared",
			    quoted(view_of(one->choice.names.at[i])));
	one->terms = results->request.terms;
	add_thresholds(&one->terms, setting_of(plan, case_number, JOB_THRESHOLD),
		       &results->request.terms.thresholds);
}

bool metrics_need_figures(const struct results *results, size_t case_number)
{
	const struct metric_choice *choice = &results->cases[case_number].choice;

	FOR_EACH (name, choice->names)
		if (!view_is_one_of(view_of(*name), "wall_s cpu_s user_s sys_s max_rss_bytes"))
			return true;
	return choice->pattern || choice->names.len == 0;
}

static void want(struct results *results, column_list *wanted, struct view name)
{
	size_t column = header_find(&results->metrics, name);

	ARRAY_PUSH(*wanted, column != NOT_FOUND ? column : header_add(&results->metrics, name));
}

static void want_of_row(struct results *results, column_list *wanted,
			const struct metric_choice *choice, const struct tsv_reader *row)
{
	struct view listed = tsv_cell(row, tsv_find(row, MAIN_METRICS_COLUMN));
	struct view traits = tsv_cell(row, schema_find_traits(&row->header));

	for (struct view name; !is_choice_made(choice) && view_split(&listed, ',', &name);)
		if (name.len > 0)
			want(results, wanted, name);
	for (size_t column = 0; choice->pattern && column < row->header.width; column++) {
		struct view name = header_name(&row->header, column);
		struct survey seen = { 0 };

		survey_add(&seen, row->cells[column]);
		if (seen.has_numbers && is_metric_chosen(choice, name, false) &&
		    schema_role(&row->header, column, traits, seen) == ROLE_METRIC)
			want(results, wanted, name);
	}
}

static bool has_metric(const struct paired_case *paired, struct view name)
{
	for (size_t i = 0; i < paired->metrics.len; i++)
		if (view_equal(paired->metrics.at[i].metric.name, name))
			return true;
	return false;
}

void metrics_add(struct results *results, const struct benchmark *benchmark,
		 const struct tsv_reader *row)
{
	const struct case_results *one = &results->cases[benchmark->case_number];
	const struct paired_case *first = paired_of(results, benchmark, 1);
	column_list wanted = { 0 };

	if (first->metrics.len > 0 && (!row || first->seen > 0))
		return;
	for (size_t i = 0; i < one->choice.names.len; i++)
		want(results, &wanted, view_trim(view_of(one->choice.names.at[i])));
	if (row)
		want_of_row(results, &wanted, &one->choice, row);
	if (wanted.len + first->metrics.len == 0 && (!row || !one->choice.pattern))
		want(results, &wanted, view_of(results->request.usual_metric));
	for (size_t i = 0; i < wanted.len; i++) {
		struct view name = header_name(&results->metrics, wanted.at[i]);

		if (has_metric(first, name))
			continue;
		for (size_t side = 1; side < side_count(results, benchmark->case_number); side++)
			paired_add_metric(paired_of(results, benchmark, side),
					  metric_for(&one->terms, &results->metrics, wanted.at[i]),
					  is_choice_made(&one->choice) ||
						  view_is(name, results->request.usual_metric));
	}
	free(wanted.at);
}

void metrics_require_used(const struct results *results)
{
	if (results->paired.tests == 0)
		return;
	for (size_t number = 0; number < results->plan->cases.len; number++)
		if (results_has_failed(results, number))
			return; /* its metrics are unknown, and the failure is the news */
	require_limits_used(&results->request.terms, &results->metrics);
	if (is_choice_made(&results->request.choice) || results->request.only.len > 0 ||
	    results->request.shards > 1)
		return; /* the suite's thresholds may be for another part of it */
	for (size_t number = 0; number < results->plan->cases.len; number++)
		require_limits_used(&results->cases[number].terms, &results->samples.names);
}
