/* Pairs the base's rows for each key with each candidate's. */
#pragma once

#include "cmd/tsv-diff/samples.h"

/* The rows of one key and variant, which may be none. */
struct side {
	const uint32_t *rows; /* places in the table */
	size_t len;
	size_t passed, bad;      /* runs; the rows of one count as one, if there are several */
	bool by_run;             /* several runs, and more rows than that */
	bool is_one_run;         /* samples, known to be of one process */
	bool has_like_rows;      /* several of one run */
	struct view traits;      /* the first that a row states */
	bool idle;               /* some row is */
	const struct row *worst; /* the first with the worst status; NULL if all passed */
};

struct pair {
	size_t key, candidate; /* numbers in the table's keys and variants */
	const struct side *base, *cand;
};

struct pairs {
	const struct sample_table *table;
	size_t base; /* the variant */
	uint32_t *order;
};

/* The table must outlive the pairs, which are never freed. */
struct pairs pairs_make(const struct sample_table *table, size_t base);

/* A stretch of the order that holds whole cases. */
struct span {
	size_t start, end;
};

/* The span from `start` with about `size` rows; empty at the end. */
struct span pairs_span(const struct pairs *pairs, size_t start, size_t size);

/* Visits each pair that has rows there, with keys and candidates in the order of the input. */
void pairs_visit(const struct pairs *pairs, struct span span,
		 void (*visit)(const struct pair *pair, void *context), void *context);

/* Replaces `samples` with what a side measured of a metric, unsorted. */
void side_samples(const struct sample_table *table, const struct side *side, size_t metric,
		  struct numbers *samples);
