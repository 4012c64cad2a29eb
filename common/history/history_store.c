#include "common/history/history_store.h"

#include "common/base/text.h"
#include "common/stats/quantile.h"

struct view history_commit(const struct history *history, size_t commit)
{
	const struct commit_order *order = &history->store->order;

	return intern_key(&order->names, order->commits[commit]);
}

void add_commit(struct buf *to, const char *words, const struct history *history, size_t commit)
{
	buf_add_str(to, words);
	buf_add(to, short_hash(history_commit(history, commit)));
}

size_t history_find_commit(const struct history *history, uint32_t name)
{
	const struct history_store *store = history->store;
	size_t number = intern_find(&store->order.names, intern_key(&store->texts, name));

	return number == NOT_FOUND ? NOT_FOUND : store->order.places[number];
}

/* Adds the point of one commit's rows. The rows of one process give one sample, their median. */
static void add_point(struct points *points, const struct sample *rows, size_t count)
{
	struct numbers *values = &points->scratch;
	double *samples = points->samples.at + points->samples.len;
	size_t runs = 0;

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
	points->samples.len += runs;
	ARRAY_PUSH(points->all,
		   (struct point){ samples, runs,
				   interpolate(samples[(runs - 1) / 2], samples[runs / 2], 0.5) });
}

void points_load(struct points *points, const struct series *series)
{
	const struct sample *rows = series->track ? series->track->samples.at : NULL;
	size_t count = series->track ? series->track->samples.len : 0;

	points->all.len = points->commits.len = points->samples.len = 0;
	ARRAY_RESERVE(points->samples, count); /* so that the points' samples stay */
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && rows[end].commit == rows[first].commit)
			end++;
		add_point(points, rows + first, end - first);
		ARRAY_PUSH(points->commits, rows[first].commit);
	}
}
