/* What there is to say of one series besides its changes, such as whether it still runs. */
#include "common/history/review.h"

enum { DEFAULT_RECENT = 10 };

/* Adds a finding without figures, and returns its note. */
static struct buf *add_verdict(struct review *review, enum verdict verdict, size_t commit)
{
	struct series *series = review->series;

	ARRAY_PUSH(series->findings, (struct finding){ judgement_without_samples(verdict),
						       .change = { .at = commit,
								   .last_before = commit - 1,
								   .first_after = commit } });
	return &series->findings.at[series->findings.len - 1].remarks.note;
}

static void add_reason(struct buf *to, const struct review *review, const struct failed_run *run)
{
	struct view why = intern_key(&review->history->store->texts, run->message);

	add_commit(to, "", review->history, run->commit);
	if (why.len > 0)
		buf_printf(to, " (%.*s)", VIEW_ARGS(why));
}

/* A row without labels is about the whole commit, which a rerun may since have measured. */
static bool was_built_later(const struct review *review, size_t commit)
{
	struct buf labels = { 0 };

	key_join(&labels, review->series->key, review->history->columns.keys.len, "");
	return labels.len == 0 && commit > 0 && review->history->store->last_with_base == commit;
}

/*
 * Returns whether the series ends in a failure. One that never measured, such as the row of a
 * commit that did not build, counts in the newest commit only; a damaged file counts while it is
 * recent.
 */
static bool add_failures(struct review *review)
{
	struct series *series = review->series;
	const struct failed_run *last = NULL;
	size_t since_pass = 0;
	bool is_damaged = false;

	FOR_EACH (run, series->record->failures) {
		if ((last && last->commit == run->commit) ||
		    (series->track && run->metric != ALL_METRICS &&
		     run->metric != series->track->metric))
			continue;
		if (last && !series->track && last->commit >= series->first_recent)
			add_reason(more(&review->note), review, last);
		last = run;
		ARRAY_PUSH(series->failures, run->commit);
		since_pass += !series->track || run->commit > review->commits[review->count - 1];
		is_damaged |= run->is_error && run->commit >= series->first_recent;
	}
	if (!last)
		return false;

	bool is_current =
		series->track ? last->commit >= review->commits[review->count - 1]
			      : is_damaged || (last->commit + 1 == review->history->commit_count &&
					       !was_built_later(review, last->commit));
	struct buf *to =
		is_current || !series->track
			? add_verdict(review, last->is_missing ? VERDICT_MISSING : VERDICT_FAILED,
				      last->commit)
			: more(&review->note);

	if (since_pass > 1 && series->track)
		buf_printf(to, "no run passed in its last %zu commits, up to ", since_pass);
	else if (series->failures.len > 1)
		buf_printf(to, "runs failed in %zu commits, last in ", series->failures.len);
	else
		buf_add_str(to, "a run failed in ");
	add_reason(to, review, last);
	if (!series->track)
		series->findings.at[0].judgement.is_past = !is_current;
	return is_current;
}

/* A history that perfpipe-track has taken over need not go on with each of its old series. */
static void add_absence(struct review *review)
{
	const struct history_store *store = review->history->store;
	size_t last = review->commits[review->count - 1];
	bool is_superseded = !review->series->track->has_base && store->last_with_base > last;
	struct buf *to =
		is_superseded ? more(&review->note) : add_verdict(review, VERDICT_MISSING, last);

	add_commit(to, "last measured in ", review->history, last);
	if (is_superseded)
		return;
	if (store->order.places[review->series->record->last_pass] > last)
		buf_add_str(to, ", but the case still runs, perhaps with another name or unit for "
				"this metric");
	else if (review->count == 1)
		buf_add_str(to, " (if a label changes with each commit, use --key)");
}

static void add_doubts(struct review *review)
{
	const struct series *series = review->series;
	const struct track *track = series->track;
	const struct history *history = review->history;
	double last = review->points[review->count - 1].median;

	if (track->unit_changed_at != NO_COMMIT)
		add_commit(track->unit_changed_at >= series->first_recent && !review->has_stopped
				   ? add_verdict(review, VERDICT_UNCHECKED, track->unit_changed_at)
				   : more(&review->note),
			   "the unit changes, so nothing is compared with what came before ",
			   history, track->unit_changed_at);
	if (series->record->pooled != NOT_FOUND)
		describe_pooled_column(add_verdict(review, VERDICT_UNCHECKED, NOT_FOUND),
				       &history->columns, series->record->pooled);
	if (track->unjoined_at != NO_COMMIT && track->unjoined_at >= series->first_recent)
		add_commit(more(&review->note), "no change can be seen where the base moved, at ",
			   history, track->unjoined_at);
	if (review->course->strays > 0 && !track->has_base && last != 0) {
		buf_add_str(more(&review->note), "the last commit, at ");
		add_readable(&review->note, number_of_real(last), series->metric.unit);
		buf_printf(&review->note, ", is off the level, but a step takes %d or more",
			   SHORTEST_LEVEL);
	}
}

static void add_same(struct review *review)
{
	const struct course *course = review->course;
	const struct metric *metric = &review->series->metric;
	struct finding finding = { .judgement = judge_levels(
					   metric, course->levels.at[0].value,
					   course->levels.at[course->levels.len - 1].value) };

	finding.judgement.verdict = VERDICT_SAME;
	finding.judgement.vanished = false;
	describe_change(&finding.remarks, &finding.judgement, metric);
	if (course->blind_pct > 2 * MAX(metric->terms.threshold_pct, 1)) {
		buf_add_str(&finding.remarks.note, "the noise could hide a step of ");
		add_readable(&finding.remarks.note, number_of_real(course->blind_pct), UNIT_PCT);
	}
	ARRAY_PUSH(review->series->findings, finding);
}

static void add_without_news(struct review *review)
{
	bool is_asked_for = review->history->store->options->columns.chosen.names.len > 0 &&
			    review->series->record->passes > 0;

	if (review->count == 0)
		buf_add_str(add_verdict(review,
					is_asked_for ? VERDICT_UNCHECKED : VERDICT_INCONCLUSIVE,
					NOT_FOUND),
			    "nothing was measured");
	else if (review->count < SHORTEST_SERIES)
		buf_printf(add_verdict(review, VERDICT_NEW, NOT_FOUND),
			   "too short a history: %zu commit%s, and it takes %d", review->count,
			   review->count == 1 ? "" : "s", SHORTEST_SERIES);
	else
		add_same(review);
}

void series_judge(struct series *series, const struct history *history, const struct points *points,
		  const struct course *course)
{
	uint64_t recent = history->store->options->recent;
	struct review review = { series,
				 history,
				 points->all.at,
				 points->commits.at,
				 points->all.len,
				 course,
				 .recent = recent ? recent : DEFAULT_RECENT };

	series->first_recent = history->commit_count - MIN(review.recent, history->commit_count);
	if (series->track) {
		review_changes(&review);
		add_doubts(&review);
	}
	if (!add_failures(&review) && review.has_stopped)
		add_absence(&review);
	if (series->findings.len == 0)
		add_without_news(&review);
	buf_add_part(&series->findings.at[series->findings.len - 1].remarks.note, "; ",
		     buf_view(&review.note));
	buf_free(&review.note);
	free(review.changes.at);
}
