/* The changes of one series: those that the search finds, and those that the gate proves. */
#include "common/history/review.h"
#include "common/stats/quantile.h"

enum { GAPS_REMEMBERED = 10, NEIGHBOURS = 5 };

struct judgement judge_levels(const struct metric *metric, double before, double after)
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

static bool rules_out(const struct check *check)
{
	return check && (check->verdict == VERDICT_SAME || check->verdict == VERDICT_IMPROVEMENT);
}

/* The gate's last word on a change. To rule one out, it must have spanned all of its range. */
static const struct check *check_of(const struct review *review, const struct change *change)
{
	const struct track *track = review->series->track;
	const struct check *undecided = NULL;

	for (size_t i = track->checks.len; i-- > 0;) {
		const struct check *check = &track->checks.at[i];
		size_t from = history_find_commit(review->history, check->from);
		size_t to = history_find_commit(review->history, check->to);
		size_t first = review->commits[change->last_before],
		       last = review->commits[change->first_after];

		if (to == NOT_FOUND)
			continue;
		if (check->verdict == VERDICT_REGRESSION && from < last && to > first)
			return check;
		if (from > first || to < last)
			continue;
		if (rules_out(check))
			return check;
		undecided = check;
	}
	return undecided;
}

/* Adds a change that the search did not find, unless it is a part of one that is there. */
static void add_unseen(struct review *review, struct change change)
{
	size_t place = review->changes.len,
	       newest = MAX(change.at + 1, review->count - MIN(review->count, SHORTEST_LEVEL));

	FOR_EACH (other, review->changes)
		if (other->last_before < change.first_after &&
		    other->first_after > change.last_before &&
		    (other->after > other->before) == (change.after > change.before))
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

	FOR_EACH (check, track->checks) {
		size_t from = point_of(review, check->from), to = point_of(review, check->to);

		if (check->verdict != VERDICT_REGRESSION || to == NOT_FOUND || from >= to)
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
		if (verdict == VERDICT_IMPROVEMENT && review->series->metric.may_be_rate)
			verdict = VERDICT_REGRESSION;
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

	if (check && check->verdict == VERDICT_REGRESSION) {
		finding->confirmation = CONFIRMED;
		buf_add_str(more(note), "confirmed by the gate");
	} else if (is_jump && (rules_out(check) || finding->change.is_undone)) {
		return false;
	} else if (rules_out(check)) {
		finding->judgement.verdict = VERDICT_SAME;
		buf_add_str(more(note), "measured again by the gate, it is no regression");
	} else if (review->series->track->has_base) {
		/* An undecided gate takes longest, so a mere jump gets one try. */
		finding->confirmation = is_jump && check ? CANNOT_CONFIRM : NOT_CONFIRMED;
		finding->judgement.verdict = is_jump ? VERDICT_INCONCLUSIVE : VERDICT_REGRESSION;
		buf_add_str(more(note),
			    check ? "the gate could not decide it" : "not confirmed by the gate");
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
	if (judgement->verdict == VERDICT_REGRESSION && !weigh_regression(review, &finding))
		return;
	doubt_direction(judgement, &series->metric, &finding.remarks.note);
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

/* Whether it has missed twice as many commits as it ever did of late. */
static bool has_stopped(const struct review *review)
{
	size_t last = review->count - 1, gap = last > 0 ? 1 : review->recent / 2;

	for (size_t i = last; i > last - MIN(last, GAPS_REMEMBERED); i--)
		gap = MAX(gap, review->commits[i] - review->commits[i - 1]);
	return review->history->store->last_pass > review->commits[last] + 2 * gap;
}

/* A case that runs only now and then has as many recent commits of its own as any other. */
void review_changes(struct review *review)
{
	struct series *series = review->series;

	review->has_stopped = has_stopped(review);
	if (!review->has_stopped)
		series->first_recent =
			MIN(series->first_recent,
			    review->commits[review->count - MIN(review->recent, review->count)]);
	ARRAY_APPEND(review->changes, review->course->changes);
	FOR_EACH (level, review->course->levels)
		ARRAY_PUSH(series->levels,
			   (struct level){ review->commits[level->start],
					   review->commits[level->end - 1], level->value });
	add_proven(review);
	add_jumps(review);
	for (size_t i = 0; i < review->changes.len; i++)
		add_change(review, review->changes.at[i]);
}
