#include "cmd/tsv-diff/pooling.h"

/*
 * Replaces `levels` with the values of a column in a side, each once and ascending. They are
 * settings, not measurements, if there are several and each comes equally often.
 */
static bool find_levels(const struct sample_table *table, const struct numbers *column,
			const struct side *side, struct numbers *levels)
{
	size_t each = 1, count = 0;

	for (size_t i = 0; i < side->len; i++)
		if (table->rows.at[side->rows[i]].status == STATUS_PASS &&
		    !isnan(column->reals[side->rows[i]]))
			numbers_add(levels, number_of_real(column->reals[side->rows[i]]));
	numbers_sort(levels);
	while (each < levels->len && levels->reals[each] == levels->reals[0])
		each++;
	if (each >= levels->len || levels->len % each != 0)
		return false;
	for (size_t i = 0; i < levels->len; i += each) {
		double level = levels->reals[i];

		if (level != levels->reals[i + each - 1] ||
		    (count > 0 && level == levels->reals[count - 1]))
			return false;
		levels->reals[count++] = level;
	}
	levels->len = count;
	return true;
}

static bool is_within(const struct numbers *fewer, const struct numbers *more)
{
	size_t found = 0;

	for (size_t i = 0; i < more->len && found < fewer->len; i++)
		found += more->reals[i] == fewer->reals[found];
	return found == fewer->len;
}

/* Measurements can repeat too, but they lie close together; the sizes that people try do not. */
static bool is_spread(const struct numbers *levels)
{
	double least = levels->reals[0], most = levels->reals[levels->len - 1];

	return most - least >= fabs(least) / 4;
}

static bool looks_like_key(const struct sample_table *table, const struct numbers *column,
			   const struct pair *pair)
{
	struct numbers base = { 0 }, cand = { 0 };
	bool is_key = find_levels(table, column, pair->base, &base) &&
		      find_levels(table, column, pair->cand, &cand) && is_spread(&base) &&
		      (is_within(&base, &cand) || is_within(&cand, &base));

	numbers_free(&base);
	numbers_free(&cand);
	return is_key;
}

bool describe_pooling(struct buf *to, const struct sample_table *table, const struct pair *pair)
{
	const struct columns *columns = table->columns;

	/* With no other metric, the column is what was measured. */
	for (size_t i = 0; pair->base->has_like_rows && i < columns->doubtful.len; i++) {
		size_t column = columns->doubtful.at[i];
		bool is_sole_metric = columns->metrics.len == 1 && columns->metrics.at[0] == column;

		if (is_sole_metric || is_listed(&columns->named, column) ||
		    !looks_like_key(table, &table->doubtful[i], pair))
			continue;
		buf_printf(to,
			   "rows that differ in %s were pooled as samples of one case; if it names "
			   "the case, list it in --key",
			   header_name(&columns->header, column).at);
		return true;
	}
	return false;
}
