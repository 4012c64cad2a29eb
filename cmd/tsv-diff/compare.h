/* Gives each pair its rows: one for each metric, or one that says why there is none. */
#pragma once

#include "cmd/tsv-diff/report.h"

struct outcome {
	size_t compared; /* metrics of a case that both sides measured */
	size_t failures; /* rows that fail although both sides have the case, or for a bad row */
	size_t shared;   /* cases that both sides have */
};

/* `metrics` has an entry for each of the table's. With `absent_is_zero`, a lacking case is 0. */
struct outcome compare(const struct pairs *pairs, struct metric *metrics, bool absent_is_zero,
		       struct report *report);
