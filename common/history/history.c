#include "common/history/history.h"
#include "common/history/history_store.h"

static int compare_samples(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;

	return a->commit != b->commit ? ORDER(a->commit, b->commit) : ORDER(a->run, b->run);
}

static void sort_samples(struct track *track, const uint32_t *places)
{
	struct sample *samples = track->samples.at;
	bool is_sorted = true;

	for (size_t i = 0; i < track->samples.len; i++) {
		samples[i].commit = places[samples[i].commit];
		is_sorted &= i == 0 || compare_samples(&samples[i - 1], &samples[i]) <= 0;
	}
	if (!is_sorted)
		qsort(samples, track->samples.len, sizeof *samples, compare_samples);
}

/* A sample's `unit` and `traits` cells. */
struct statement {
	struct view unit, traits;
};

static struct statement statement_of(const struct history *history, const struct sample *sample)
{
	struct statement cells = { .traits =
					   intern_key(&history->store->texts, sample->statement) };

	view_split(&cells.traits, '\t', &cells.unit);
	return cells;
}

/* To begin stating a unit is not to change it: a producer may have learnt to. */
static bool changes_unit(struct view metric, struct statement old, struct statement new)
{
	enum unit was = schema_traits(metric, old.traits).unit;

	if (old.unit.len > 0 && new.unit.len > 0 && !view_equal(old.unit, new.unit))
		return true;
	return was != schema_traits(metric, new.traits).unit &&
	       (was != UNIT_NONE || old.traits.len > 0);
}

static void drop_other_units(struct track *track, const struct history *history, struct view metric)
{
	struct sample *samples = track->samples.at;
	size_t first = track->samples.len - 1;

	while (first > 0 && (samples[first - 1].statement == samples[first].statement ||
			     !changes_unit(metric, statement_of(history, &samples[first - 1]),
					   statement_of(history, &samples[first]))))
		first--;
	track->unit_changed_at = first > 0 ? samples[first].commit : NO_COMMIT;
	track->samples.len -= first;
	memmove(samples, samples + first, track->samples.len * sizeof *samples);
}

/* As ops/s, MB/sec, requests per second or Hz. */
static bool is_rate(struct view unit)
{
	struct view last = unit;
	size_t words = 0;

	for (struct view part, word; view_split(&unit, '/', &part);)
		for (; (word = view_word(&part)).len > 0; words++)
			last = word;
	return view_is_one_of(last, "hz qps rps tps fps iops flops") ||
	       (words > 1 && view_is_one_of(last, "ns us ms s sec second min minute"));
}

static struct metric metric_of(const struct history *history, const struct track *track,
			       struct metric metric)
{
	struct statement stated = statement_of(history, &track->samples.at[track->samples.len - 1]);

	metric.given.higher_is_better |= metric.given.unit == UNIT_NONE && is_rate(stated.unit);
	metric = metric_as_stated(metric, stated.traits);
	/* A coarse measurement can move by one of its steps when next to nothing has changed. */
	metric.terms.floor =
		fmax(metric.terms.floor, schema_traits(metric.name, stated.traits).resolution);
	if (track->margin_pct > 0 && history->store->options->metrics.thresholds.len == 0)
		metric.terms.threshold_pct = track->margin_pct;
	if (history->is_ratios) {
		metric.unit = UNIT_NONE;
		metric.terms.floor = 0;
	}
	return metric;
}

static int compare_failures(const void *left, const void *right)
{
	const struct failed_run *a = left, *b = right;

	return ORDER(a->commit, b->commit);
}

static void add_case(struct history *history, struct case_record *record,
		     const struct metric *metrics)
{
	struct history_store *store = history->store;
	struct series series = { MAP_KEY(store->cases, record), .metric.name = VIEW(""),
				 .record = record };

	FOR_EACH (run, record->failures)
		run->commit = store->order.places[run->commit];
	ARRAY_SORT(record->failures, compare_failures);
	FOR_EACH (track, record->tracks) {
		if (track->samples.len == 0)
			continue;
		sort_samples(track, store->order.places);
		drop_other_units(track, history, metrics[track->metric].name);
		series.track = track;
		series.metric = metric_of(history, track, metrics[track->metric]);
		track_join_bases(track, history, series.metric.terms);
		ARRAY_PUSH(history->series, series);
	}
	if (!series.track && record->last_commit != NO_COMMIT)
		ARRAY_PUSH(history->series, series);
}

/* The terms of each of the store's metrics. */
static struct metric *choose_terms(const struct history *history)
{
	const struct metric_options *options = &history->store->options->metrics;
	const struct header *names = &history->store->metric_names,
			    *header = &history->columns.header;
	const struct header *known = is_comparison(header) ? names : header;
	struct metric *metrics = allocate(names->width, sizeof *metrics);
	struct buf complaint = { 0 };

	require_limits_used(options, known);
	if (describe_unused_higher(&complaint, options, known))
		die("%s", buf_str(&complaint));
	for (size_t i = 0; i < names->width; i++)
		metrics[i] = metric_for(options, known, header_find(known, header_name(names, i)));
	return metrics;
}

static void judge_all(struct history *history)
{
	struct points points = { 0 };
	struct course course = { 0 };

	FOR_EACH (series, history->series) {
		points_load(&points, series);
		course_find(&course, points.all.at, points.all.len, series->metric.terms);
		series_judge(series, history, &points, &course);
	}
}

struct history history_read(struct tsv_reader *in, const struct history_options *options)
{
	struct history history = { .store = allocate(1, sizeof *history.store) };
	struct failing failing = verdicts_that_fail(options->fail_on);

	history.store->options = options;
	if (options->suite)
		known_read(&history.store->known, options->suite);
	history_take_rows(&history, in);

	struct metric *metrics = choose_terms(&history);

	FOR_EACH (record, history.store->cases)
		add_case(&history, record, metrics);
	judge_all(&history);
	history_settle(&history, &failing);
	return history;
}
