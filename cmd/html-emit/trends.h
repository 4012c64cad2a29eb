/* The page of a history: a trend for each case and metric, the worst recent change first. */
#pragma once

#include "common/history/history.h"
#include "common/stream/result.h"

/* Adds all that follows the heading, with `shown` trends at first, and counts each in the tally. */
void trends_add(struct buf *to, const struct history *history, size_t shown, struct tally *tally);
