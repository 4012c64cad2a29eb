#include "common/stats/verdict.h"

static const char *const names[VERDICT_COUNT] = {
	[VERDICT_FAILED] = "failed",
	[VERDICT_MISSING] = "missing",
	[VERDICT_REGRESSION] = "regression",
	[VERDICT_SUSPECT] = "suspect",
	[VERDICT_IMPROVEMENT] = "improvement",
	[VERDICT_INCONCLUSIVE] = "inconclusive",
	[VERDICT_UNCHECKED] = "unchecked",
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
