#include "cmd/stack-diff/rows.h"

#include "cmd/stack-diff/causes.h"
#include "common/profile/names.h"
#include "common/stats/rule.h"
#include "common/stats/student.h"

enum { MAX_CAUSES = 30, MAX_OTHERS = 30, LEAST_TESTS = 10 };

/* A caller with this much of the weight is named alone. */
static const double main_share = 0.75;

struct row {
	struct view function, caller;
	struct judgement figures;
	struct buf note;
};

struct report {
	const struct sides *sides;
	const struct metric *metric;
	double whole; /* of the base's mean run */
	ARRAY(struct row) rows;
};

/* A mean of large sums needs no more digits than its integer part. */
static struct number figure(double value)
{
	return number_of_real(fabs(value) >= 1e4 ? round(value) : round(value * 1e6) / 1e6);
}

static struct judgement judge_change(const struct report *report, struct change change)
{
	const struct sides *sides = report->sides;
	struct terms terms = report->metric->terms;
	struct judgement figures = judgement_without_samples(VERDICT_INCONCLUSIVE);
	double delta = delta_of(change), error = doubt_of(sides, change);
	bool is_proven = fabs(delta) > report->whole * terms.threshold_pct / 100;

	figures.n_base = sides->base_runs;
	figures.n_cand = sides->runs - sides->base_runs;
	figures.base = figure(change.base);
	figures.cand = figure(change.cand);
	figures.delta = figure(figures.cand.real - figures.base.real);
	figures.pct = percent_of_base(&figures, figures.delta.real);
	figures.margin = margin_of(sides, change);
	figures.margin_pct = percent_of_base(&figures, figures.margin);
	if (sides->runs > 2) {
		double reach = error * student_quantile(0.05, sides->runs - 2);
		double beyond = fabs(delta) - figures.margin / 2;

		figures.p = beyond > 0 ? student_p(beyond / error, sides->runs - 2) : 1;
		figures.low_pct = percent_of_base(&figures, delta - reach);
		figures.high_pct = percent_of_base(&figures, delta + reach);
		is_proven = figures.p <= proof_among(MAX(sides->tests, LEAST_TESTS)).level;
	}
	if (fabs(figures.delta.real) <= figures.margin)
		figures.verdict = VERDICT_SAME;
	else if (is_proven)
		figures.verdict = (delta > 0) != terms.higher_is_better ? VERDICT_REGRESSION
									: VERDICT_IMPROVEMENT;
	return figures;
}

/* The nearest frame with a name above the function, or HIDDEN. */
static uint32_t caller_in(const struct sides *sides, const struct stack *stack, uint32_t name)
{
	const uint32_t *calls = stack_calls(sides->profile, stack);
	size_t place = 0;

	while (place < stack->depth && sides->renamed[calls[place]] != name)
		place++;
	while (place-- > 0)
		if (!is_unnamed(profile_name(sides->profile, calls[place])))
			return calls[place];
	return HIDDEN;
}

/* The caller under which the function weighs most, on the side where it is heavier. */
static void add_caller(const struct sides *sides, const struct cause *cause, struct row *row)
{
	double *weights = allocate(sides->profile->names.count, sizeof *weights);
	uint32_t best = HIDDEN;
	size_t callers = 0;
	double sum = 0;

	for (size_t i = 0; i < cause->stacks.len; i++) {
		const struct stack *stack = &sides->profile->stacks.at[cause->stacks.at[i]];
		uint32_t caller = caller_in(sides, stack, cause->name);

		if (caller == HIDDEN ||
		    (stack->run < sides->base_runs) == (delta_of(cause->change) > 0))
			continue;
		callers += weights[caller] == 0;
		weights[caller] += stack->weight.real;
		sum += stack->weight.real;
		if (best == HIDDEN || weights[caller] > weights[best])
			best = caller;
	}

	bool is_main_caller = best != HIDDEN && weights[best] >= main_share * sum;

	free(weights);
	if (best == HIDDEN)
		return;
	row->caller = profile_name(sides->profile, best);
	buf_add_str(&row->note, "called from ");
	buf_add(&row->note, row->caller);
	if (!is_main_caller)
		buf_printf(&row->note, " and %zu other%s", callers - 1, callers == 2 ? "" : "s");
}

static void add_note(struct row *row, const char *words, struct view name)
{
	buf_separate(&row->note, "; ");
	buf_add_str(&row->note, words);
	buf_add(&row->note, name);
}

static void add_cause(struct report *report, const struct cause *cause)
{
	const struct sides *sides = report->sides;
	const struct profile *profile = sides->profile;
	struct row row = { profile_name(profile, cause->name),
			   .figures = judge_change(report, cause->change) };

	add_caller(sides, cause, &row);
	if (cause->callee == cause->name)
		add_note(&row, "in its own code", VIEW(""));
	else if (cause->callee != HIDDEN)
		add_note(&row, "in its calls to ", profile_name(profile, cause->callee));
	for (uint32_t name = 0; name < profile->names.count; name++)
		if (name != cause->name && sides->renamed[name] == cause->name)
			add_note(&row, "in place of ", profile_name(profile, name));
	ARRAY_PUSH(report->rows, row);
}

static int compare_causes(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	bool a_regressed = a->figures.verdict == VERDICT_REGRESSION;
	double a_size = fabs(a->figures.delta.real), b_size = fabs(b->figures.delta.real);

	if (a_regressed != (b->figures.verdict == VERDICT_REGRESSION))
		return a_regressed ? -1 : 1;
	return a_size != b_size ? (a_size < b_size) - (a_size > b_size)
				: view_compare(a->function, b->function);
}

static int compare_others(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	int order = number_compare(b->figures.cand, a->figures.cand);

	return order ? order : view_compare(a->function, b->function);
}

/* Leaves in `rest` the stacks that no row explains. */
static void add_causes(struct report *report, stack_list *rest)
{
	struct cause cause;

	while (report->rows.len < MAX_CAUSES && take_cause(report->sides, rest, &cause)) {
		add_cause(report, &cause);
		free(cause.stacks.at);
	}
	if (report->rows.len > 0)
		qsort(report->rows.at, report->rows.len, sizeof *report->rows.at, compare_causes);
}

/* This row alone shows the drift, as it could as well be more work everywhere. */
static void add_rest(struct report *report, struct change change)
{
	struct row row = { report->rows.len > 0 ? VIEW("[the rest]") : VIEW("[all]"),
			   .figures = judge_change(report, change) };
	double drift = report->sides->drift;

	if (row.figures.verdict != VERDICT_REGRESSION &&
	    row.figures.verdict != VERDICT_IMPROVEMENT) {
		change.cand *= drift;
		row.figures = judge_change(report, change);
		if (row.figures.verdict != VERDICT_SAME)
			row.figures.verdict = VERDICT_INCONCLUSIVE;
		if (drift != 1)
			row.figures.p = row.figures.low_pct = row.figures.high_pct = NAN;
	}
	if (fabs(drift - 1) * 100 > report->metric->terms.threshold_pct / 2) {
		buf_add_str(&row.note, "most functions changed alike, by ");
		add_readable_change(&row.note, number_of_real((drift - 1) * 100), UNIT_PCT);
		buf_add_str(&row.note,
			    ", as when the machine's speed drifts; other rows leave that out");
	}
	if (size_of(change) > 0)
		ARRAY_PUSH(report->rows, row);
	else
		buf_free(&row.note);
}

static bool has_row(const struct report *report, size_t count, struct view function)
{
	for (size_t i = 0; i < count; i++)
		if (view_equal(report->rows.at[i].function, function))
			return true;
	return false;
}

/* The heaviest of the functions that are no cause, without what the causes explain. */
static void add_others(struct report *report, const struct sums *rest, const struct sums *all)
{
	const struct sides *sides = report->sides;
	size_t first = report->rows.len;

	for (size_t function = 0; function < sides->functions.len; function++) {
		struct change change = change_of(sides, row_of(sides, rest, function));
		struct row row = { profile_name(sides->profile, sides->functions.at[function].name),
				   .figures = judge_change(report, change) };

		if (sides->functions.at[function].is_own_code ||
		    size_of(change) <= 2 * sides->terms.floor || is_unnamed(row.function) ||
		    has_row(report, first, row.function))
			continue;
		if (row.figures.verdict != VERDICT_SAME)
			row.figures.verdict = VERDICT_INCONCLUSIVE;
		if (size_of(change) < size_of(change_of(sides, row_of(sides, all, function))))
			add_note(&row, "without what the causes explain", VIEW(""));
		ARRAY_PUSH(report->rows, row);
	}
	if (report->rows.len > first)
		qsort(report->rows.at + first, report->rows.len - first, sizeof *report->rows.at,
		      compare_others);
	while (report->rows.len > first + MAX_OTHERS)
		buf_free(&report->rows.at[--report->rows.len].note);
}

static void write_row(const struct report *report, struct row *row,
		      struct comparison_writer *writer)
{
	struct remarks remarks = { 0 };
	const struct judgement *figures = &row->figures;

	if (report->sides->runs == 2)
		add_note(row, "noise was not measured: there is one profile a side", VIEW(""));
	remarks.note = row->note;
	buf_add(&remarks.summary, row->function);
	buf_add_str(&remarks.summary, figures->base.real == 0 ? " is new, at " : " ");
	if (figures->base.real == 0)
		add_readable(&remarks.summary, figures->cand, report->metric->unit);
	else
		add_readable_change(&remarks.summary, number_of_real(figures->pct), UNIT_PCT);
	tsv_put(&writer->out, row->function);
	comparison_put(writer, report->metric, figures, &remarks);
	tsv_put_uint(&writer->out, (uint64_t)(row - report->rows.at) + 1);
	tsv_put(&writer->out, row->caller);
	tsv_put_fixed(&writer->out, figures->delta.real / report->whole * 100, 2);
	tsv_end_row(&writer->out);
	buf_free(&remarks.summary);
	buf_free(&remarks.note);
}

void write_rows(const struct sides *sides, const struct metric *metric,
		struct comparison_writer *writer)
{
	stack_list stacks = all_stacks(sides);
	struct sums all = sums_of(sides, &stacks);
	struct report report = { sides, metric, .whole = change_of(sides, all.all).base };

	add_causes(&report, &stacks);

	struct sums rest = sums_of(sides, &stacks);

	add_rest(&report, change_of(sides, rest.all));
	add_others(&report, &rest, &all);
	for (size_t i = 0; i < report.rows.len; i++)
		write_row(&report, &report.rows.at[i], writer);
	free(report.rows.at);
	free(stacks.at);
	sums_free(&all);
	sums_free(&rest);
}
