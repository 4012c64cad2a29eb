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

bool describe_pooling(struct buf *to, const struct sample_table *table, const struct pair *pair)
{
	const struct columns *columns = table->columns;
	bool is_pooled = false;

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
