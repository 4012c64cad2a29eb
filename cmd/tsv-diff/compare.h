/* Gives each pair its rows: one for each metric, or one that says why there is none. */
#pragma once

#include "cmd/tsv-diff/pairs.h"
#include "common/compare/comparison.h"

struct request {
	const struct metric_options *terms;
	const struct metric_choice *chosen;
	bool absent_is_zero;
	struct failing failing;
};

struct outcome {
	size_t compared; /* metrics of a case that both sides measured */
	size_t failures; /* rows that fail although both sides have the case, or for a bad row */
	size_t shared;   /* cases that both sides have */
};

/* Writes the header, with the words of `more` at its end, and any row about the options. */
struct comparison_writer start_comparison(const struct columns *columns, struct request request,
					  const char *more, struct tally *tally);

struct row_name name_of(const struct sample_table *table, const struct pair *pair);

/* Writes the whole comparison, and counts its rows in the tally. */
struct outcome compare(const struct pairs *pairs, struct request request, struct tally *tally);
