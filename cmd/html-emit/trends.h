/* The page of a history: a trend for each case and metric, the worst recent change first. */
#pragma once

#include "common/history/history.h"
#include "common/report/report.h"

/* Adds the rest of the page, with `shown` trends at first. The report has an entry for each
 * finding. */
void trends_add(struct buf *to, const struct history *history, const struct report *report,
		size_t shown);
