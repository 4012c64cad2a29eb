/* The result rows of a comparison. */
#pragma once

#include "cmd/tsv-diff/pairs.h"
#include "cmd/tsv-diff/rule.h"

struct report {
	const struct table *table;
	const bool *fails; /* for each verdict */
	struct tally *tally;
	struct tsv_writer out;
};

/* Writes the header. The report borrows all three. */
struct report report_start(const struct table *table, const bool *fails, struct tally *tally);

/* `metric` is empty for a row about the case as a whole. */
void report_row(struct report *report, const struct pair *pair, struct view metric,
		const struct judgement *judgement, struct view message);
