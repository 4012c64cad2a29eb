/* Rows of job-gate or tsv-diff: a commit against its base, or the check of a change. */
#include "common/history/reading.h"

static uint32_t find_base(const struct reading *reading, struct track *track, double value)
{
	uint32_t name = reading_text(reading, reading->base);
	size_t place = track->bases.len;

	while (place > 0 && track->bases.at[place - 1].name != name)
		place--;
	if (place == 0)
		ARRAY_PUSH(track->bases, (struct base){ name, value });
	return (uint32_t)(place > 0 ? place : track->bases.len) - 1;
}

/* A regression that the median does not show is one of stalls, which show in the sums. */
static double read_pct(const struct reading *reading, enum verdict verdict)
{
	struct view base;
	double pct = reading_value(reading, reading->comparison.pct), sums[2] = { 0 }, round[2];

	if (verdict != VERDICT_REGRESSION ||
	    !(fabs(pct) <= reading_value(reading, reading->comparison.margin)))
		return pct;
	FOR_WORDS (cand, cell_at(reading->row.cells, reading->comparison.pairs)) {
		if (view_split(&cand, ':', &base) && parse_real(base, &round[0]) &&
		    parse_real(cand, &round[1])) {
			sums[0] += round[0];
			sums[1] += round[1];
		}
	}
	return sums[0] > 0 ? 100 * (sums[1] / sums[0] - 1) : pct;
}

/* `pct` comes first, as a paired comparison knows more than its two medians show. */
static void add_figures(const struct reading *reading, size_t metric, enum verdict verdict)
{
	double pct = read_pct(reading, verdict);
	double base = reading_value(reading, reading->comparison.base);
	double cand = reading_value(reading, reading->comparison.cand);
	double change = isnan(pct) ? (cand - base) / fabs(base) : pct / 100;
	struct track *track = track_of(reading->record, metric);

	if (reading->history->is_ratios) {
		/* From zero there is no ratio, but the move must show. */
		bool is_from_zero = isnan(pct) && base == 0 && !isnan(cand);

		reading_add_sample(reading, metric, NO_BASE,
				   1 + (is_from_zero ? ORDER(cand, 0) : change));
		return;
	}
	if (cell_at(reading->row.cells, reading->base).len > 0)
		track->has_base = reading->store->commits.at[reading->commit].has_base = true;
	track->margin_pct = reading_value(reading, reading->comparison.margin);
	if (base == 0)
		reading_add_sample(reading, metric, NO_BASE, cand);
	else if (!isnan(base))
		reading_add_sample(reading, metric, find_base(reading, track, base), change);
}

/* A rerun that passes takes the place of the run that failed. */
static void forget_failure(struct case_record *record, uint32_t commit, size_t metric)
{
	for (size_t i = record->failures.len; i-- > 0 && record->failures.at[i].commit == commit;)
		if (record->failures.at[i].metric == metric)
			record->failures.at[i] = record->failures.at[--record->failures.len];
}

static void add_check(struct reading *reading, size_t metric, enum verdict verdict)
{
	if (metric == NOT_FOUND)
		return;

	struct track *track = track_of(reading->record, metric);

	ARRAY_PUSH(track->checks, (struct check){ reading_text(reading, reading->base),
						  reading_text(reading, reading->columns->by),
						  verdict, read_pct(reading, verdict) });
}

/* The gate fails a case that it has not measured, as one that is skipped or out of time. */
static bool is_unmeasured(const struct reading *reading, enum verdict verdict)
{
	return verdict == VERDICT_MISSING ||
	       (verdict == VERDICT_INCONCLUSIVE && reading->row.status == STATUS_FAIL &&
		isnan(reading_value(reading, reading->comparison.cand)));
}

/* A regression has the status `fail`, but it is a measurement. */
void reading_add_comparison(struct reading *reading)
{
	struct view name = cell_at(reading->row.cells, reading->comparison.metric);
	size_t metric = reading_find_metric(reading, name, false);
	enum verdict verdict;

	if (!verdict_parse(cell_at(reading->row.cells, reading->comparison.verdict), &verdict))
		feed_refuse(&reading->row, reading->comparison.verdict, "is not a verdict");
	if (cell_at(reading->row.cells, reading->confirms).len > 0) {
		add_check(reading, metric, verdict);
		return;
	}
	reading_find_commit(reading);

	bool is_followed = metric != NOT_FOUND || name.len == 0;
	bool is_missing = is_followed && is_unmeasured(reading, verdict);

	if (is_missing || verdict == VERDICT_FAILED ||
	    (is_followed && verdict == VERDICT_UNCHECKED && !reading->history->is_ratios)) {
		reading_add_failure(reading, metric == NOT_FOUND ? ALL_METRICS : metric,
				    is_missing);
		return;
	}
	reading_add_pass(reading);
	forget_failure(reading->record, reading->commit, metric);
	if (metric != NOT_FOUND)
		add_figures(reading, metric, verdict);
}
