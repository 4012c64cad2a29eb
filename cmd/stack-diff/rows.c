#include "cmd/stack-diff/rows.h"

#include "cmd/stack-diff/details.h"
#include "common/profile/event_filter.h"
#include "common/profile/names.h"
#include "common/stats/rule.h"
#include "common/stats/student.h"

enum { MAX_CAUSES = 30, MAX_OTHERS = 30, LEAST_TESTS = 10, MAX_RUNS_ADVISED = 200 };

/* Another's code comes before the user's only if it grew this many times as much. */
static const double users_advantage = 4;

/* A row that may hold the time of others counts half, unless it grew this much faster than all. */
static const double beyond_the_whole = 1.25;

struct row {
	struct view function, caller, source;
	bool is_users, is_one_sided, may_be_borrowed, comes_first;
	double least_loss; /* the near end of the interval; negative if it may be a gain */
	struct judgement figures;
	struct buf note, beneath;
};

struct report {
	const struct sides *sides;
	const struct metric *metric;
	const struct row_options *options;
	double whole, whole_cand; /* of each side's mean run */
	ARRAY(struct row) rows;
};

/* A mean of large sums needs no more digits than its integer part. */
static struct number figure(double value)
{
	return number_of_real(fabs(value) >= 1e4 ? round(value) : round(value * 1e6) / 1e6);
}

static double level_of(const struct report *report)
{
	return proof_among(MAX(report->sides->tests, LEAST_TESTS)).level /
	       (double)report->options->looks;
}

/* Half the width of the 95% interval. */
static double reach_of(const struct sides *sides, struct change change)
{
	return sides->runs > 2 ? doubt_of(sides, change) * student_quantile(0.05, sides->runs - 2)
			       : INFINITY;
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
		double reach = reach_of(sides, change);
		double beyond = fabs(delta) - figures.margin / 2;

		figures.p = beyond > 0 ? student_p(beyond / error, sides->runs - 2) : 1;
		figures.low_pct = percent_of_base(&figures, delta - reach);
		figures.high_pct = percent_of_base(&figures, delta + reach);
		is_proven = figures.p <= level_of(report);
	}
	if (fabs(figures.delta.real) <= figures.margin)
		figures.verdict = VERDICT_SAME;
	else if (is_proven)
		figures.verdict = (delta > 0) != terms.higher_is_better ? VERDICT_REGRESSION
									: VERDICT_IMPROVEMENT;
	return figures;
}

static void add_note(struct row *row, const char *words, struct view name)
{
	buf_separate(&row->note, "; ");
	buf_add_str(&row->note, words);
	buf_add(&row->note, name);
}

/* How many runs a side would prove the change, if it and the noise stayed as they are; or 0. */
static size_t runs_to_prove(const struct report *report, struct change change)
{
	const struct sides *sides = report->sides;
	double t =
		(fabs(delta_of(change)) - margin_of(sides, change) / 2) / doubt_of(sides, change);

	for (size_t runs = sides->runs / 2 + 1; runs <= MAX_RUNS_ADVISED; runs += 1 + runs / 10)
		if (student_p(t * sqrt(2 * (double)runs / (double)sides->runs), 2 * runs - 2) <=
		    level_of(report))
			return runs;
	return 0;
}

static void add_advice(const struct report *report, struct row *row, struct change change)
{
	size_t runs = report->sides->runs > 2 ? runs_to_prove(report, change) : 0;

	add_note(row, "not proven: ", VIEW(""));
	if (runs > 0)
		buf_printf(&row->note, "about %zu runs a side would settle it", runs);
	else
		buf_add_str(&row->note, "more or longer runs would settle it");
}

/* Whether the side on which the cause weighs nothing lacks its function altogether. */
static bool is_one_sided(const struct sides *sides, const struct cause *cause)
{
	const struct profile *profile = sides->profile;
	bool is_new = cause->change.base == 0;

	if ((!is_new && cause->change.cand > 0) || is_unnamed(profile_name(profile, cause->name)))
		return false;
	for (const struct stack *stack = profile->stacks.at; stack < ARRAY_END(profile->stacks);
	     stack++)
		for (size_t i = 0; (stack->run < sides->base_runs) == is_new && i < stack->depth;
		     i++)
			if (sides->renamed[stack_calls(profile, stack)[i]] == cause->name)
				return false;
	return true;
}

/*
 * .NET's sampler must stop a thread, and a call into the runtime often does so first. That call
 * then gets a share of all the time around it, and grows with the whole although it did not change.
 */
static bool may_be_borrowed(const struct report *report, const struct row *row,
			    struct change change)
{
	return event_is_thread_sample(report->sides->profile->runs.at[0].event) &&
	       row->beneath.len > 0 && delta_of(change) > 0 &&
	       delta_of(change) / change.base <
		       beyond_the_whole * (report->whole_cand / report->whole - 1);
}

static void add_cause(struct report *report, const struct cause *cause)
{
	const struct sides *sides = report->sides;
	const struct profile *profile = sides->profile;
	struct row row = { profile_name(profile, cause->name),
			   .source = find_source(sides, cause, report->options->owners),
			   .is_users = is_users(sides, cause, report->options->trimmed),
			   .is_one_sided = is_one_sided(sides, cause),
			   .figures = judge_change(report, cause->change) };
	size_t others;
	uint32_t caller = find_caller(sides, cause, &others);

	row.least_loss =
		delta_of(cause->change) * (report->metric->terms.higher_is_better ? -1 : 1) -
		reach_of(sides, cause->change);
	if (caller != HIDDEN) {
		row.caller = profile_name(profile, caller);
		add_note(&row, "called from ", row.caller);
	}
	if (others > 0)
		buf_printf(&row.note, " and %zu other%s", others, others == 1 ? "" : "s");
	add_beneath(&row.beneath, sides, cause, report->options->trimmed);
	row.may_be_borrowed = may_be_borrowed(report, &row, cause->change);
	if (row.beneath.len > 0)
		add_note(&row, "mostly in ", buf_view(&row.beneath));
	else if (cause->callee == cause->name)
		add_note(&row, "in its own code", VIEW(""));
	else if (cause->callee != HIDDEN)
		add_note(&row, "in its calls to ", profile_name(profile, cause->callee));
	for (uint32_t name = 0; name < profile->names.count; name++)
		if (name != cause->name && sides->renamed[name] == cause->name)
			add_note(&row, "in place of ", profile_name(profile, name));
	if (row.figures.verdict == VERDICT_INCONCLUSIVE)
		add_advice(report, &row, cause->change);
	ARRAY_PUSH(report->rows, row);
}

static double importance_of(const struct row *row, double change)
{
	return change * (row->is_users ? users_advantage : 1) / (row->may_be_borrowed ? 2 : 1);
}

/* A small cause can be proven sooner than the main one, and must not be taken for the answer. */
static void mark_first(struct report *report)
{
	double largest = 0;

	FOR_EACH (row, report->rows)
		if (row->figures.verdict == VERDICT_REGRESSION)
			largest = MAX(largest, importance_of(row, fabs(row->figures.delta.real)));
	FOR_EACH (row, report->rows)
		row->comes_first = row->figures.verdict == VERDICT_REGRESSION ||
				   (largest > 0 && importance_of(row, row->least_loss) > largest);
}

static int compare_causes(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	double a_size = importance_of(a, fabs(a->figures.delta.real));
	double b_size = importance_of(b, fabs(b->figures.delta.real));

	if (a->comes_first != b->comes_first)
		return a->comes_first ? -1 : 1;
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
	mark_first(report);
	ARRAY_SORT(report->rows, compare_causes);
}

/* Names the function whose own code went furthest the way of the whole. */
static void add_likeliest(const struct sides *sides, struct row *row, const struct sums *rest)
{
	double most = 0;
	uint32_t name = HIDDEN;

	for (size_t function = 0; function < sides->functions.len; function++) {
		double part = delta_of(change_of(sides, row_of(sides, rest, function))) *
			      row->figures.delta.real;

		if (sides->functions.at[function].is_own_code && part > most) {
			most = part;
			name = sides->functions.at[function].name;
		}
	}
	if (name == HIDDEN)
		return;
	add_note(row, "no function stands out; the likeliest is ",
		 profile_name(sides->profile, name));
	buf_add_str(&row->note, ", which more or longer runs would settle");
}

/* This row alone shows the drift, as it could as well be more work everywhere. */
static void add_rest(struct report *report, const struct sums *rest)
{
	struct change change = change_of(report->sides, rest->all);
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
	} else if (report->rows.len == 0 && row.figures.verdict != VERDICT_SAME) {
		add_likeliest(report->sides, &row, rest);
	}
	if (report->options->is_by_operation)
		add_note(&row, "the number of operations was estimated, and --totals can state it",
			 VIEW(""));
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

static void add_summary(struct buf *to, const struct row *row, enum unit unit)
{
	const struct judgement *figures = &row->figures;
	bool is_new = row->is_one_sided && figures->base.real == 0;

	buf_add(to, row->function);
	buf_add_str(to, is_new ? " is new, at " : " ");
	if (is_new)
		add_readable(to, figures->cand, unit);
	else if (row->is_one_sided || MIN(figures->base.real, figures->cand.real) > 0)
		add_readable_change(to, number_of_real(figures->pct), UNIT_PCT);
	else
		add_readable_change(to, figures->delta, unit);
}

static void write_row(const struct report *report, struct row *row,
		      struct comparison_writer *writer)
{
	struct remarks remarks = { 0 };
	const struct judgement *figures = &row->figures;

	if (report->sides->runs == 2)
		add_note(row, "noise was not measured: there is one profile a side", VIEW(""));
	if (figures->verdict == VERDICT_SAME && figures->high_pct > 2 * figures->margin_pct) {
		add_note(row, "noise could hide ", VIEW(""));
		add_readable_change(&row->note, number_of_real(figures->high_pct), UNIT_PCT);
	}
	remarks.note = row->note;
	add_summary(&remarks.summary, row, report->metric->unit);
	tsv_put(&writer->out, row->function);
	comparison_put(writer, report->metric, figures, &remarks);
	tsv_put_uint(&writer->out, (uint64_t)(row - report->rows.at) + 1);
	tsv_put(&writer->out, row->caller);
	tsv_put_fixed(&writer->out, figures->delta.real / report->whole * 100, 2);
	tsv_put(&writer->out, row->source);
	tsv_put(&writer->out, buf_view(&row->beneath));
	tsv_end_row(&writer->out);
	buf_free(&row->beneath);
	buf_free(&remarks.summary);
	buf_free(&remarks.note);
}

void write_rows(const struct sides *sides, const struct metric *metric,
		const struct row_options *options, struct comparison_writer *writer)
{
	stack_list stacks = all_stacks(sides);
	struct sums all = sums_of(sides, &stacks);
	struct change whole = change_of(sides, all.all);
	struct report report = { sides, metric, options, whole.base, .whole_cand = whole.cand };

	add_causes(&report, &stacks);

	struct sums rest = sums_of(sides, &stacks);

	add_rest(&report, &rest);
	add_others(&report, &rest, &all);
	for (size_t i = 0; i < report.rows.len; i++)
		write_row(&report, &report.rows.at[i], writer);
}
