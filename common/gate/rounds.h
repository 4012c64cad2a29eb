/*
 * Cases whose sides run in rounds, from the samples to the rows. job-gate adds the rounds as they
 * end and tsv-diff --paired from a file, so the same samples give both the same verdicts.
 */
#pragma once

#include "common/compare/comparison.h"
#include "common/compare/work.h"
#include "common/stats/sequential.h"

/* What follows the comparison's own columns. */
#define ROUNDS_COLUMNS "rounds pairs " STDERR_COLUMN

/* What one side gave for one case in one round. It starts zeroed. */
struct sample {
	size_t rows;
	enum status status;     /* the worst */
	struct buf why, errors; /* the message and the stderr of the first row with that status */
	struct buf traits;
	bool idle;                    /* see schema_find_work */
	uint32_t work;                /* see work_of_row */
	ARRAY(struct numbers) values; /* see sample_values */
};

struct paired_metric {
	struct metric metric;
	bool is_asked; /* by its name, so that the base must have it too */
	struct sequential test;
	enum verdict lack; /* the verdict, if there is a `why` */
	struct buf why;    /* why it could not be judged */
};

/* The base and one candidate of a case. It starts zeroed. */
struct paired_case {
	ARRAY(struct paired_metric) metrics;
	size_t least_rounds;  /* before any verdict */
	size_t seen;          /* all its rounds */
	size_t rounds;        /* those in which both sides ran */
	size_t base_failures; /* the first ones, in which the base alone failed */
	size_t shown;         /* those in which the candidate showed its work */
	bool idle;            /* the candidate, in some round */
	enum verdict ending;  /* the verdict of all the metrics, if there is a `why` */
	struct buf why,
		errors;  /* why there can be no more rounds, and the stderr that tells more */
	struct buf note; /* the caller's, for each row */
};

/* It starts zeroed but for `shards`, and is never freed. */
struct paired_cases {
	size_t shards; /* how many comparisons share the chance of a false proof */
	ARRAY(struct paired_case) cases;
	size_t tests; /* the metrics, of any case, that have had a round */
};

void sample_clear(struct sample *sample);

/* Counts a row. The caller adds the values of one that passed. */
void sample_add_row(struct sample *sample, enum status status, struct view why, struct view errors);

/* The values that the rows gave for a case's metric of that number. Their median counts. */
struct numbers *sample_values(struct sample *sample, size_t metric);

void paired_add_metric(struct paired_case *one, struct metric metric, bool is_asked);
void paired_add_round(struct paired_case *one, uint64_t round, struct sample *base,
		      struct sample *cand);

/* Decides what can be. Call it when every case has had the same rounds, or all of its own. */
void paired_weigh(struct paired_cases *all);

/* Whether more rounds could decide anything. */
bool paired_is_open(const struct paired_case *one);

static inline bool paired_has_failed(const struct paired_case *one)
{
	return one->why.len > 0 && one->ending == VERDICT_FAILED;
}

/* Whether only the base failed in the one round so far. If it does so again, the case is `new`. */
static inline bool paired_may_be_new(const struct paired_case *one)
{
	return one->seen == 1 && one->base_failures == 1;
}

struct judgement paired_judgement(const struct paired_case *one, size_t metric);

/* Writes a case's rows. `stop` says why any metric is undecided. */
void paired_write(const struct paired_cases *all, const struct paired_case *one,
		  struct comparison_writer *writer, struct row_name name, const char *stop);
