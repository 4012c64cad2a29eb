/* What a comparison concluded: the `verdict` column of tsv-diff(1). */
#pragma once

#include "common/base/view.h"

/* In the order in which a report lists them: the worst news first, no news last. */
enum verdict {
	VERDICT_FAILED,
	VERDICT_MISSING,
	VERDICT_REGRESSION,
	VERDICT_SUSPECT,
	VERDICT_IMPROVEMENT,
	VERDICT_INCONCLUSIVE,
	VERDICT_UNCHECKED,
	VERDICT_NEW,
	VERDICT_SAME,
	VERDICT_COUNT
};

/* For completion. */
#define VERDICT_WORDS \
	"regression suspect missing failed inconclusive unchecked new improvement same"

const char *verdict_name(enum verdict verdict);

/* Takes any letter case. False for another word. */
bool verdict_parse(struct view word, enum verdict *verdict);
