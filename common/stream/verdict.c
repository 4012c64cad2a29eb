#include "common/stream/verdict.h"

#include "common/base/text.h"

static const char *const names[VERDICT_COUNT] = {
	[VERDICT_FAILED] = "failed",
	[VERDICT_MISSING] = "missing",
	[VERDICT_REGRESSION] = "regression",
	[VERDICT_SUSPECT] = "suspect",
	[VERDICT_IMPROVEMENT] = "improvement",
	[VERDICT_INCONCLUSIVE] = "inconclusive",
	[VERDICT_NEW] = "new",
	[VERDICT_SAME] = "same",
};

const char *verdict_name(enum verdict verdict)
{
	return names[verdict];
}

bool verdict_parse(struct view word, enum verdict *verdict)
{
	for (enum verdict each = 0; each < VERDICT_COUNT; each++) {
		if (view_equal_nocase(view_trim(word), view_of(names[each]))) {
			*verdict = each;
			return true;
		}
	}
	return false;
}

enum verdict verdict_read(const struct tsv_reader *in, size_t column)
{
	enum verdict verdict;

	if (!verdict_parse(tsv_cell(in, column), &verdict))
		tsv_die_at(in, column, "%s is not a verdict", quoted(tsv_cell(in, column)));
	return verdict;
}
