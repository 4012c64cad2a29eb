/* The sentence in a comparison's `message`. Each function adds to `to`. */
#pragma once

#include "cmd/tsv-diff/pairs.h"
#include "cmd/tsv-diff/rule.h"

/* For a metric that both sides measured: how it changed, and how sure that is. */
void describe_change(struct buf *to, const struct judgement *judgement, const struct metric *metric,
		     struct proof proof);

/* Why a side, called `who`, has no samples, or which of its runs went wrong. */
void describe_side(struct buf *to, const struct table *table, const struct side *side,
		   const char *who);

/* Notes that a side measured a metric in only `measured` of its runs, if that is so. */
void describe_gaps(struct buf *to, const struct side *side, size_t measured, const char *who);
