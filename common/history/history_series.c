#include "common/history/history_store.h"
#include "common/stats/quantile.h"

struct view history_commit(const struct history *history, size_t commit)
{
	const struct commit_order *order = &history->store->order;

	return intern_key(&order->names, order->commits[commit]);
}

static int compare_runs(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;

	return (a->run > b->run) - (a->run < b->run);
}

/* Adds the point of one commit's rows. The rows of one process give one sample, their median. */
static void add_point(struct series *series, struct sample *rows, size_t count)
{
	struct numbers *values = &series->scratch;
	double *samples = series->samples.at + series->samples.len;
	size_t runs = 0, in_order = 1;

	while (in_order < count && rows[in_order - 1].run <= rows[in_order].run)
		in_order++;
	if (in_order < count)
		qsort(rows, count, sizeof *rows, compare_runs);
	for (size_t first = 0, end = 0; first < count; first = end) {
		for (; end < count && rows[end].run == rows[first].run; end++)
			samples[runs + end - first] = rows[end].value;
		if (end - first > 1)
			samples[runs] = percentile(samples + runs, end - first, 50);
		numbers_add(values, number_of_real(samples[runs++]));
	}
	numbers_sort(values);
	memcpy(samples, values->reals, runs * sizeof *samples);
	numbers_clear(values);
	series->samples.len += runs;
	ARRAY_PUSH(series->points,
		   (struct point){ samples, runs,
				   interpolate(samples[(runs - 1) / 2], samples[runs / 2], 0.5) });
}

static void add_points(struct series *series, const struct history *history,
		       const struct track *track)
{
	struct sample *rows = track->samples.at;

	ARRAY_RESERVE(series->samples, track->samples.len); /* so that the points' samples stay */
	for (size_t first = 0, end = 0; first < track->samples.len; first = end) {
		while (end < track->samples.len && rows[end].commit == rows[first].commit)
			end++;
		add_point(series, rows + first, end - first);
		ARRAY_PUSH(series->commits, history->store->order.places[rows[first].commit]);
	}
}

/* Begins another remark. */
static struct buf *more(struct buf *remarks)
{
	buf_separate(remarks, "; ");
	return remarks;
}

static void add_commit(struct buf *to, const char *words, const struct history *history,
		       size_t commit)
{
	buf_add_str(to, words);
	buf_add(to, history_commit(history, commit));
}

static void add_failures(struct series *series, const struct history *history,
			 const struct case_record *record)
{
	const uint32_t *places = history->store->order.places;
	size_t count = record->failures.len, since_pass = 0;

	for (size_t i = 0; i < count; i++) {
		size_t commit = places[record->failures.at[i].commit];

		ARRAY_PUSH(series->failures, commit);
		since_pass += record->passes == 0 || commit > places[record->last_pass];
	}
	if (count == 0)
		return;

	struct view why =
		intern_key(&history->store->texts, record->failures.at[count - 1].message);
	struct buf *to = more(since_pass >= SHORTEST_LEVEL ? &series->doubt : &series->note);

	if (since_pass > 1)
		buf_printf(to, "no run passed in its last %zu commits, up to ", since_pass);
	else if (count > 1)
		buf_printf(to, "runs failed in %zu commits, last in ", count);
	else
		buf_add_str(to, "a run failed in ");
	add_commit(to, "", history, series->failures.at[count - 1]);
	if (why.len > 0)
		buf_printf(to, " (%.*s)", VIEW_ARGS(why));
}

static void add_doubts(struct series *series, const struct history *history,
		       const struct case_record *record, const struct track *track)
{
	size_t count = series->points.len, last = series->commits.at[count - 1];

	if (track->unit_changed_at != NO_COMMIT)
		add_commit(more(&series->doubt),
			   "the unit changes, so nothing is compared with what came before ",
			   history, history->store->order.places[track->unit_changed_at]);
	if (record->pooled != NOT_FOUND)
		describe_pooled_column(more(&series->doubt), &history->columns, record->pooled);
	if (count < SHORTEST_SERIES)
		buf_printf(more(&series->doubt),
			   "too short a history: %zu commit%s, and it takes %d", count,
			   count == 1 ? "" : "s", SHORTEST_SERIES);
	if (count == 1 && last < history->first_recent)
		buf_add_str(&series->doubt, " (if a label changes with each commit, use --key)");
	if (record->passes - track->passes_before >= SHORTEST_LEVEL)
		add_commit(more(&series->doubt),
			   "the case still runs, but perhaps with another name or unit for this "
			   "metric, which was last measured in ",
			   history, last);
	else if (last < history->first_recent)
		add_commit(more(&series->note), "last measured in ", history, last);
}

static void add_strays(struct series *series)
{
	size_t strays = series->course.strays;

	if (strays == 0)
		return;
	buf_add_str(more(&series->note), "the last commit, at ");
	add_readable(&series->note,
		     number_of_real(series->points.at[series->points.len - 1].median),
		     series->metric.unit);
	buf_printf(&series->note, ", is off the level, but a step takes %d", SHORTEST_LEVEL);
}

static void follow_track(struct series *series, const struct history *history,
			 const struct case_record *record, const struct track *track)
{
	const struct history_store *store = history->store;
	struct view stated = intern_key(&store->texts, track->statement);
	struct metric *metric = &series->metric;

	*metric = metric_as_stated(store->metrics[track->metric], stated);
	/* A coarse measurement can move by one of its steps when next to nothing has changed. */
	metric->terms.floor =
		fmax(metric->terms.floor, schema_traits(metric->name, stated).resolution);
	if (history->is_ratios) {
		metric->unit = UNIT_NONE;
		metric->terms.floor = 0;
	}
	add_points(series, history, track);
	course_find(&series->course, series->points.at, series->points.len, series->metric.terms);
	add_doubts(series, history, record, track);
	add_strays(series);
}

bool history_next(const struct history *history, struct series *series)
{
	const struct history_store *store = history->store;

	if (series->next_case == store->cases.len)
		return false;

	const struct case_record *record = &store->cases.at[series->next_case];

	series->key = intern_key(&store->keys, series->next_case);
	series->points.len = series->commits.len = series->failures.len = series->samples.len = 0;
	series->doubt.len = series->note.len = 0;
	if (record->tracks.len > 0) {
		follow_track(series, history, record, &record->tracks.at[series->next_track]);
	} else {
		series->metric = (struct metric){ .name = VIEW("") };
		course_find(&series->course, NULL, 0, series->metric.terms);
		buf_add_str(&series->doubt, "nothing was measured");
	}
	add_failures(series, history, record);
	if (++series->next_track >= record->tracks.len) {
		series->next_case++;
		series->next_track = 0;
	}
	return true;
}

struct judgement change_judge(const struct series *series, const struct change *change)
{
	const struct metric *metric = &series->metric;
	bool is_worse = (change->after > change->before) != metric->terms.higher_is_better;
	struct judgement judgement =
		judgement_without_samples(is_worse ? VERDICT_REGRESSION : VERDICT_IMPROVEMENT);

	judgement.base = number_of_real(change->before);
	judgement.cand = number_of_real(change->after);
	judgement.delta = number_of_real(change->after - change->before);
	judgement.pct = percent_of_base(&judgement, judgement.delta.real);
	judgement.margin = margin_at(metric->terms, change->before);
	judgement.vanished = !is_worse && change->after == 0 && change->before != 0 &&
			     metric->zero == ZERO_SUSPECT;
	if (judgement.vanished)
		judgement.verdict = VERDICT_SUSPECT;
	return judgement;
}

bool change_is_current(const struct history *history, const struct series *series,
		       const struct change *change)
{
	return !change->is_undone && series->commits.at[change->at] >= history->first_recent;
}

void series_free(struct series *series)
{
	free(series->points.at);
	free(series->commits.at);
	free(series->failures.at);
	free(series->samples.at);
	numbers_free(&series->scratch);
	course_free(&series->course);
	buf_free(&series->doubt);
	buf_free(&series->note);
}
