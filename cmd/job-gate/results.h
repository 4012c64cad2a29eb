/* What the rounds have shown so far. */
#pragma once

#include "cmd/job-gate/samples.h"
#include "common/gate/plan.h"
#include "common/gate/rounds.h"

struct side {
	struct sample sample; /* of the current round */
	bool is_owed;         /* it had a row in the first round, and so must in each */
};

/* A case, or one of the benchmarks in it that SCRIPT's further labels name. */
struct benchmark {
	struct view *labels; /* those of the results' that were known when it came */
	size_t label_count;
	struct side *sides;
	size_t paired; /* the first candidate's place among the paired cases; the others follow */
};

struct case_results {
	ARRAY(struct benchmark *) benchmarks;
	bool has_failed;
};

/* It is never freed. */
struct results {
	const struct plan *plan;
	struct paired_cases paired;
	struct samples samples;
	struct header labels; /* SCRIPT's further labels */
	struct case_results *cases;
	struct intern names; /* of the benchmarks */
	ARRAY(struct benchmark *) benchmarks;
	struct arena arena;
};

/* `paired` has its first two members. The plan must outlive the results. */
struct results results_start(const struct plan *plan, struct paired_cases paired,
			     const char *samples_path);

/* A case's benchmark with those cells, or none, for the labels. */
struct benchmark *results_benchmark(struct results *results, size_t case_number,
				    const struct view *labels);

/* Uses up a case's samples. A warm-up counts only if something went wrong in it. */
void results_end_round(struct results *results, size_t case_number, uint64_t round, bool is_warmup);

bool results_is_open(const struct results *results, size_t case_number);

/* Writes the comparison. `stop` says why the open cases were left. */
void results_write(struct results *results, const struct metric_options *options,
		   struct failing failing, struct tally *tally, const char *stop);
