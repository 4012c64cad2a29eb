/* The parts of a comparison's `note`. Each function adds to `to`. */
#pragma once

#include "cmd/tsv-diff/pairs.h"
#include "common/stats/rule.h"

/* For a metric that both sides measured: what a proof of its change lacks, if anything. */
void describe_doubt(struct buf *to, const struct judgement *judgement, struct evidence evidence);
void describe_allowance(struct buf *to, struct evidence evidence);

/* Why a side, called `who`, has no samples, or which of its runs went wrong. */
void describe_side(struct buf *to, const struct sample_table *table, const struct side *side,
		   const char *who);

/* Notes that a side measured a metric in only `measured` of its runs, if that is so. */
void describe_gaps(struct buf *to, const struct sample_table *table, const struct side *side,
		   size_t measured, const char *who);

/* For `same`: adds the worse end of the interval, if that is past twice the margin. */
void describe_noise(struct buf *to, const struct judgement *judgement, const struct metric *metric);
