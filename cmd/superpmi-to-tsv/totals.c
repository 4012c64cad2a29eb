#include "cmd/superpmi-to-tsv/totals.h"

const char *const GROUP_NAMES[] = { "Overall", "MinOpts", "FullOpts" };
const char *const SIDE_NAMES[] = { "base", "diff" };

void totals_start(struct totals *totals)
{
	*totals = (struct totals){ 0 };
	header_add_words(&totals->measures, "contexts instructions code_bytes contexts_with_diffs "
					    "missing_count failing_count");
}

size_t totals_measure(struct totals *totals, struct view name)
{
	size_t measure = header_find(&totals->measures, name);

	return measure == NOT_FOUND ? header_add(&totals->measures, name) : measure;
}

void claim_side(const struct collection *collection, enum side side, const struct input *in)
{
	if (collection->rows[OVERALL][side].len > 0)
		die("%s: an earlier file has the %s numbers of the same collection; collections "
		    "and sides are told apart by the files' names",
		    in->name, SIDE_NAMES[side]);
}

void row_add(total_list *row, size_t measure, struct number value)
{
	struct total *total;

	while (row->len <= measure)
		ARRAY_PUSH(*row, (struct total){ number_of_integer(0), false });
	total = &row->at[measure];
	total->value = number_add(total->value, value);
	total->measured = true;
}
