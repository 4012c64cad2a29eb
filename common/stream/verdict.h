/* What a comparison concluded: the `verdict` column of tsv-diff(1). */
#pragma once

#include "common/pipe/tsv_reader.h"

/* In the order in which a report lists them: the worst news first, no news last. */
enum verdict {
	VERDICT_FAILED,
	VERDICT_MISSING,
	VERDICT_REGRESSION,
	VERDICT_SUSPECT,
	VERDICT_IMPROVEMENT,
	VERDICT_INCONCLUSIVE,
	VERDICT_NEW,
	VERDICT_SAME,
	VERDICT_COUNT
};

const char *verdict_name(enum verdict verdict);

/* Takes any letter case. False for another word. */
bool verdict_parse(struct view word, enum verdict *verdict);

/* The current row's verdict. Dies on an unknown word. */
enum verdict verdict_read(const struct tsv_reader *in, size_t column);
