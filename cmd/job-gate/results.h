/* What the rounds have shown so far. */
#pragma once

#include "common/gate/plan.h"
#include "common/gate/rounds.h"
#include "common/gate/row_table.h"

/* What the options ask for. */
struct request {
	struct metric_choice choice;
	struct metric_options terms;
	const char *usual_metric; /* where nothing else says what to judge */
	struct cli_words only;    /* each is LABEL=VALUE */
	const char *samples_path;
	uint64_t shards, least_rounds;
	bool is_alone; /* only the base runs, and stands for the candidate too */
};

/* The launcher's measures of a run; NAN if it has none. */
struct timing {
	double wall_s, cpu_s, thread_s, queue_s;
	size_t row; /* among the samples */
};

struct side {
	struct timing timing;
	struct sample sample; /* of the current round */
	bool is_owed;         /* it had a row in the first round, and so must in each */
	uint32_t first_work;  /* see work_of_row */
};

/* A case, or one of the benchmarks in it that SCRIPT's further labels name. */
struct benchmark {
	size_t case_number;
	struct view *labels; /* those of the results' that were known when it came */
	size_t label_count;
	bool has_labels, is_left_out;
	bool is_resting; /* the harness is asked not to run it */
	struct side *sides;
	size_t paired; /* the first candidate's place among the paired cases; the others follow */
};

struct case_results {
	struct metric_choice choice; /* the options', or else the jobs' own */
	struct metric_options terms;
	ARRAY(struct benchmark *) benchmarks;
	bool is_left_out;
	bool has_figures; /* a row has listed its main metrics */
	size_t bad_rows;
	size_t crashes; /* those that are more than a harness that printed too little */
	bool is_wordy;  /* in the first round, a side wrote more than its row holds */
};

/* It is never freed. */
struct results {
	struct plan *plan;
	struct request request;
	struct paired_cases paired;
	struct row_table samples;
	struct output *samples_file; /* or NULL */
	struct header labels;        /* SCRIPT's further labels */
	struct header metrics;       /* that any case judges */
	struct case_results *cases;
	struct intern names; /* of the benchmarks */
	ARRAY(struct benchmark *) benchmarks;
	struct arena arena;
};

/* The plan must outlive the results. */
struct results results_start(struct plan *plan, struct request request);

static inline size_t side_count(const struct results *results, size_t case_number)
{
	return results->plan->cases.at[case_number].sides.len;
}

/* `side` is a candidate's. */
static inline struct paired_case *paired_of(const struct results *results,
					    const struct benchmark *benchmark, size_t side)
{
	return &results->paired.cases.at[benchmark->paired + side - 1];
}

/* Whether neither that candidate nor the base has it, although the case has others. */
static inline bool is_absent(const struct results *results, const struct benchmark *benchmark,
			     size_t side)
{
	return !benchmark->sides[0].is_owed && !benchmark->sides[side].is_owed &&
	       paired_of(results, benchmark, side)->seen == 0 &&
	       results->cases[benchmark->case_number].benchmarks.len > 1;
}

/* A case's benchmark with those cells, or none, for the labels. */
struct benchmark *results_benchmark(struct results *results, size_t case_number,
				    const struct view *labels);

/* Uses up a case's samples. Of a warm-up or half a round, only what went wrong counts. */
void results_end_round(struct results *results, size_t case_number, uint64_t round, bool counts);

/* Empties them unused. */
void results_drop_round(struct results *results, size_t case_number);

bool results_benchmark_is_open(const struct results *results, const struct benchmark *benchmark);
bool results_has_failed(const struct results *results, size_t case_number);
bool results_is_open(const struct results *results, size_t case_number);

/* Brings the file of --samples up to date. A pipe cannot be written again, and gets all at the end.
 */
void results_save(struct results *results, bool is_last);
