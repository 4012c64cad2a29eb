/* What job-gate writes in the end. */
#pragma once

#include "cmd/job-gate/results.h"

/* Whether a row fails, whatever more rounds would show. */
bool report_is_red(const struct results *results, const struct failing *failing);

/* `stop` says why the open cases were left. */
void report_comparison(struct results *results, struct failing failing, struct tally *tally,
		       const char *stop);

/* For a command that ran alone. */
void report_figures(struct results *results, struct tally *tally, const char *stop);
