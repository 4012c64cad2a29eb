/*
 * Cases whose sides run in rounds, from the samples to the rows. job-gate adds the rounds as they
 * end and tsv-diff --paired from a file, so the same samples give both the same verdicts.
 */
#pragma once

#include "common/compare/comparison.h"
#include "common/stats/sequential.h"

/* What follows the comparison's own columns. */
#define ROUNDS_COLUMNS "rounds pairs " STDERR_COLUMN

/* What one side gave for one case in one round. It starts zeroed; see sample_clear. */
struct sample {
	size_t rows;
	enum status status;     /* the worst */
	struct buf why, errors; /* the message and the stderr of the first row with that status */
	struct buf traits;
	bool idle;              /* see schema_find_work */
	struct numbers *values; /* for each metric, those of the rows that passed */
};

struct paired_metric {
	struct metric metric;
	struct sequential test;
	enum verdict lack; /* the verdict, if there is a `why` */
	struct buf why;    /* why it could not be judged */
};

/* The base and one candidate of a case. */
struct paired_case {
	struct paired_metric *metrics;
	size_t rounds;
	bool idle;           /* the candidate, in some round */
	enum verdict ending; /* the verdict of all the metrics, if there is a `why` */
	struct buf why;      /* why there can be no more rounds */
	struct buf errors;   /* the stderr that tells more */
};

/* It starts zeroed but for its first two members, and is never freed. */
struct paired_cases {
	ARRAY(struct metric) metrics;
	size_t shards; /* how many comparisons share the chance of a false proof */
	ARRAY(struct paired_case) cases;
	size_t tests; /* the metrics, of any case, that have had a round */
};

/* Empties a sample, and gives it room for the metrics if it has none. */
void sample_clear(struct sample *sample, const struct paired_cases *all);

/* Counts a row. The caller adds the values of one that passed. */
void sample_add_row(struct sample *sample, enum status status, struct view why, struct view errors);

/* Returns the new case's place. */
size_t paired_add_case(struct paired_cases *all);

/* A sample counts as the median of its values. */
void paired_add_round(const struct paired_cases *all, struct paired_case *one, uint64_t round,
		      struct sample *base, struct sample *cand);

/* Decides what can be. Call it when every case has had the same rounds, or all of its own. */
void paired_weigh(struct paired_cases *all);

/* Whether more rounds could decide anything. */
bool paired_is_open(const struct paired_cases *all, const struct paired_case *one);

/* Writes a case's rows. `stop` says why any metric is undecided. */
void paired_write(const struct paired_cases *all, const struct paired_case *one,
		  struct comparison_writer *writer, struct row_name name, const char *stop);
