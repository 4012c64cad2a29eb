/* What a SCRIPT answers to job-gate, through to the report. Nothing is run. */
#include "cmd/job-gate/answer.h"
#include "tests/fuzz/harness.h"

static const char jobs[] = "benchmark\tvariant\tcommand\n"
			   "parse\tbase\ttrue\nparse\tcand\ttrue\n"
			   "render\tbase\ttrue\nrender\tcand\ttrue\n";

/* The same answer is given again and again, so that it can decide something. */
void fuzz_one(struct input *in)
{
	struct view text = input_peek(in, SIZE_MAX);
	struct plan plan =
		plan_of_jobs(tsv_open_input(input_from_memory(view_of(jobs), "jobs")), NULL);
	struct paired_cases paired = { .shards = 1 };
	struct tally tally = { 0 };

	ARRAY_PUSH(paired.metrics,
		   (struct metric){ .name = VIEW("wall_s"), .terms.threshold_pct = 5 });

	struct results results = results_start(&plan, paired, NULL);

	for (int i = 0; i < 7; i++) {
		answer_take(&results, (struct batch){ (size_t[]){ 0, 1, 2, 3 }, 4, 1, false },
			    input_from_memory(text, "answer"), 0);
		results_end_round(&results, 0, 1, false);
		results_end_round(&results, 1, 1, false);
		paired_weigh(&results.paired);
	}
	results_write(&results, &(struct metric_options){ 0 }, (struct failing){ 0 }, &tally,
		      "it ended");
}
