#include "cmd/tsv-diff/pooling.h"

#include "common/stats/settings.h"

static struct numbers values_of(const struct sample_table *table, const struct numbers *column,
				const struct side *side)
{
	struct numbers values = { 0 };

	for (size_t i = 0; i < side->len; i++)
		if (table->rows.at[side->rows[i]].status == STATUS_PASS &&
		    !isnan(column->reals[side->rows[i]]))
			numbers_add(&values, number_of_real(column->reals[side->rows[i]]));
	return values;
}

/* Runs of one thing differ by noise. Things that differ this many times over may be unlike. */
static const double unlike_ratio = 2;

static bool has_unlike_runs(const struct sample_table *table, const struct side *side)
{
	struct numbers samples = { 0 };
	bool is_unlike = false;

	for (size_t metric = 0; !side->is_one_run && metric < table->columns->metrics.len;
	     metric++) {
		side_samples(table, side, metric, &samples);
		numbers_sort(&samples);
		is_unlike |= samples.len > 1 && samples.reals[0] > 0 &&
			     samples.reals[samples.len - 1] > unlike_ratio * samples.reals[0];
	}
	numbers_free(&samples);
	return is_unlike;
}

bool describe_pooling(struct buf *to, const struct sample_table *table, const struct pair *pair)
{
	const struct columns *columns = table->columns;
	bool is_pooled = false;

	if (columns->assumed_run != NOT_FOUND &&
	    (has_unlike_runs(table, pair->base) || has_unlike_runs(table, pair->cand))) {
		describe_assumed_run(to, columns);
		return true;
	}
	for (size_t i = 0; pair->base->has_like_rows && !is_pooled && i < columns->doubtful.len;
	     i++) {
		struct numbers base = values_of(table, &table->doubtful[i], pair->base);
		struct numbers cand = values_of(table, &table->doubtful[i], pair->cand);

		is_pooled = look_like_settings(&base, &cand);
		if (is_pooled)
			describe_pooled_column(to, columns, columns->doubtful.at[i]);
		numbers_free(&base);
		numbers_free(&cand);
	}
	return is_pooled;
}
