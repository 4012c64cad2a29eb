/* What there is to say of one series: its changes, and whether it still runs. */
#include "common/history/history_store.h"
#include "common/stats/quantile.h"

enum { DEFAULT_RECENT = 10, GAPS_REMEMBERED = 10, NEIGHBOURS = 5 };

/* Places are those of points, until add_change makes them commits. */
struct review {
	struct series *series;
	const struct history *history;
	const struct point *points;
	const size_t *commits;
	size_t count;
	const struct course *course;
	size_t recent;
	bool has_stopped;
	ARRAY(struct change) changes;
	struct buf note; /* for the last finding */
};

static struct judgement judge_levels(const struct metric *metric, double before, double after)
{
	bool is_worse = (after > before) != metric->terms.higher_is_better;
	struct judgement judgement =
		judgement_without_samples(is_worse ? VERDICT_REGRESSION : VERDICT_IMPROVEMENT);

	judgement.base = number_of_real(before);
	judgement.cand = number_of_real(after);
	judgement.delta = number_of_real(after - before);
	judgement.pct = percent_of_base(&judgement, judgement.delta.real);
	judgement.margin = margin_at(metric->terms, before);
	judgement.vanished = !is_worse && after == 0 && before != 0 && metric->zero == ZERO_SUSPECT;
	if (fabs(after - before) <= judgement.margin)
		judgement.verdict = VERDICT_SAME;
	else if (judgement.vanished)
		judgement.verdict = VERDICT_SUSPECT;
	return judgement;
}

static enum verdict verdict_of(const struct review *review, double before, double after)
{
	return judge_levels(&review->series->metric, before, after).verdict;
}

/* Of the points from `start` up to `end`, but no more than NEIGHBOURS of them. */
static double median_near(const struct review *review, size_t start, size_t end)
{
	double values[NEIGHBOURS];
	size_t count = MIN(end - start, NEIGHBOURS);

	for (size_t i = 0; i < count; i++)
		values[i] = review->points[start + i].median;
	return percentile(values, count, 50);
}

/* The point of the commit that a text names, or NOT_FOUND. */
static size_t point_of(const struct review *review, uint32_t name)
{
	size_t commit = history_find_commit(review->history, name), place = review->count;

	while (place > 0 && review->commits[place - 1] > commit)
		place--;
	return place > 0 && review->commits[place - 1] == commit ? place - 1 : NOT_FOUND;
}

/* The gate's last word on a change. To rule one out, it must have spanned all of its range. */
static const struct check *check_of(const struct review *review, const struct change *change)
{
	const struct track *track = review->series->track;

	for (size_t i = track->checks.len; i-- > 0;) {
		const struct check *check = &track->checks.at[i];
		size_t from = history_find_commit(review->history, check->from);
		size_t to = history_find_commit(review->history, check->to);
		size_t first = review->commits[change->last_before],
		       last = review->commits[change->first_after];

		if (to != NOT_FOUND &&
		    (check->is_worse ? from < last && to > first : from <= first && to >= last))
			return check;
	}
	return NULL;
}

/* Adds a change that the search did not find, unless it is a part of one that is there. */
static void add_unseen(struct review *review, struct change change)
{
	size_t place = review->changes.len,
	       newest = MAX(change.at + 1, review->count - MIN(review->count, SHORTEST_LEVEL));

	for (size_t i = 0; i < review->changes.len; i++)
		if (review->changes.at[i].last_before < change.first_after &&
		    review->changes.at[i].first_after > change.last_before &&
		    (review->changes.at[i].after > review->changes.at[i].before) ==
			    (change.after > change.before))
			return;
	change.is_undone =
		newest < review->count &&
		verdict_of(review, change.before, median_near(review, newest, review->count)) !=
			verdict_of(review, change.before, change.after);
	ARRAY_PUSH(review->changes, change);
	for (; place > 0 && review->changes.at[place - 1].at > change.at; place--)
		review->changes.at[place] = review->changes.at[place - 1];
	review->changes.at[place] = change;
}

static struct change step_between(const struct review *review, size_t from, size_t to)
{
	return (struct change){ to, from, to,
				.before = median_near(review, from + 1 - MIN(from + 1, NEIGHBOURS),
						      from + 1),
				.after = median_near(review, to, review->count) };
}

/* What the gate has proven is a change, however few points show it. */
static void add_proven(struct review *review)
{
	const struct track *track = review->series->track;

	for (size_t i = 0; i < track->checks.len; i++) {
		const struct check *check = &track->checks.at[i];
		size_t from = point_of(review, check->from), to = point_of(review, check->to);

		if (!check->is_worse || to == NOT_FOUND || from >= to)
			continue;

		struct change step = step_between(review, from, to);

		if (!isnan(check->pct))
			step.after = step.before + fabs(step.before) * check->pct / 100;
		add_unseen(review, step);
	}
}

/*
 * The search needs a level on each side. Nearer to either end, a jump still counts if it is a first
 * drop to zero, or if the gate can be asked.
 */
static void add_jumps(struct review *review)
{
	bool has_been_zero = false;

	for (size_t i = 1; i < review->count; i++) {
		has_been_zero |= review->points[i - 1].median == 0;
		if (i >= SHORTEST_LEVEL &&
		    review->count - i >= MAX(SHORTEST_LEVEL, review->course->strays + 1))
			continue;

		struct change step = step_between(review, i - 1, i);
		enum verdict verdict = verdict_of(review, step.before, step.after);

		if (verdict !=
		    verdict_of(review, review->points[i - 1].median, review->points[i].median))
			continue;
		if (verdict == VERDICT_SUSPECT
			    ? !has_been_zero
			    : verdict == VERDICT_REGRESSION && review->series->track->has_base &&
				      review->commits[i] >= review->series->first_recent)
			add_unseen(review, step);
	}
}

static bool was_found(const struct review *review, const struct change *change)
{
	for (size_t i = 0; i < review->course->changes.len; i++)
		if (review->course->changes.at[i].at == change->at)
			return true;
	return false;
}

/* Returns false for a jump that is not worth a row. */
static bool weigh_regression(const struct review *review, struct finding *finding)
{
	const struct check *check = check_of(review, &finding->change);
	bool is_jump = !was_found(review, &finding->change);
	struct buf *note = &finding->remarks.note;

	if (is_jump && (check ? !check->is_worse : finding->change.is_undone))
		return false;
	if (check && check->is_worse) {
		finding->confirmation = CONFIRMED;
		buf_add_str(more(note), "confirmed by the gate");
	} else if (check) {
		finding->judgement.verdict = VERDICT_SAME;
		buf_add_str(more(note), "measured again by the gate, it is no regression");
	} else if (review->series->track->has_base) {
		finding->confirmation = NOT_CONFIRMED;
		finding->judgement.verdict = is_jump ? VERDICT_INCONCLUSIVE : VERDICT_REGRESSION;
		buf_add_str(more(note), "not confirmed by the gate");
	}
	return true;
}

/* A drop to zero does not grow old: the case measures nothing for as long as it lasts. */
static void add_change(struct review *review, struct change change)
{
	struct series *series = review->series;
	struct finding finding = { judge_levels(&series->metric, change.before, change.after),
				   .is_change = true, .change = change };
	struct judgement *judgement = &finding.judgement;
	bool is_old = review->commits[change.at] < series->first_recent;

	if (!judgement->vanished)
		judgement->verdict =
			(change.after > change.before) != series->metric.terms.higher_is_better
				? VERDICT_REGRESSION
				: VERDICT_IMPROVEMENT;
	describe_change(&finding.remarks, judgement, &series->metric);
	if (judgement->verdict == VERDICT_REGRESSION && !weigh_regression(review, &finding)) {
		buf_free(&finding.remarks.summary);
		return;
	}
	judgement->is_past =
		change.is_undone || (is_old && (!judgement->vanished || review->has_stopped));
	if (change.is_drift)
		buf_add_str(more(&finding.remarks.note), "a drift, not a step");
	if (change.is_undone)
		buf_add_str(more(&finding.remarks.note), "since undone");
	else if (judgement->is_past && judgement->verdict <= VERDICT_SUSPECT)
		buf_add_str(more(&finding.remarks.note), "not recent");
	finding.change.at = review->commits[change.at];
	finding.change.last_before = review->commits[change.last_before];
	finding.change.first_after = review->commits[change.first_after];
	ARRAY_PUSH(series->findings, finding);
}

/* Adds a finding without figures, and returns its note. */
static struct buf *add_verdict(struct review *review, enum verdict verdict, size_t commit)
{
	struct series *series = review->series;

	ARRAY_PUSH(series->findings, (struct finding){ judgement_without_samples(verdict),
						       .change = { commit, commit - 1, commit } });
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
	struct view key = review->series->key;

	for (size_t left = review->history->columns.keys.len; left > 0; left--)
		if (key_take(&key, left == 1).len > 0)
			return false;
	return commit > 0 && review->history->store->last_with_base == commit;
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

	for (size_t i = 0; i < series->record->failures.len; i++) {
		const struct failed_run *run = &series->record->failures.at[i];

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
		is_current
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
	return is_current;
}

/* Whether it has missed twice as many commits as it ever did of late. */
static bool has_stopped(const struct review *review)
{
	size_t last = review->count - 1, gap = last > 0 ? 1 : review->recent / 2;

	for (size_t i = last; i > last - MIN(last, GAPS_REMEMBERED); i--)
		gap = MAX(gap, review->commits[i] - review->commits[i - 1]);
	return review->history->store->last_pass > review->commits[last] + 2 * gap;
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
	if (review->course->strays > 0 && !track->has_base &&
	    review->points[review->count - 1].median != 0) {
		buf_add_str(more(&review->note), "the last commit, at ");
		add_readable(&review->note,
			     number_of_real(review->points[review->count - 1].median),
			     series->metric.unit);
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

/* A case that runs only now and then has as many recent commits of its own as any other. */
static void add_changes(struct review *review)
{
	struct series *series = review->series;

	review->has_stopped = has_stopped(review);
	if (!review->has_stopped)
		series->first_recent =
			MIN(series->first_recent,
			    review->commits[review->count - MIN(review->recent, review->count)]);
	for (size_t i = 0; i < review->course->changes.len; i++)
		ARRAY_PUSH(review->changes, review->course->changes.at[i]);
	add_proven(review);
	add_jumps(review);
	for (size_t i = 0; i < review->changes.len; i++)
		add_change(review, review->changes.at[i]);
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
		add_changes(&review);
		add_doubts(&review);
	}
	if (!add_failures(&review) && review.has_stopped)
		add_absence(&review);
	if (series->findings.len == 0)
		add_without_news(&review);
	if (review.note.len > 0)
		buf_add(more(&series->findings.at[series->findings.len - 1].remarks.note),
			buf_view(&review.note));
	buf_free(&review.note);
	free(review.changes.at);
}
