/* What a SCRIPT answers to job-gate, through to the report. Nothing is run. */
#include "cmd/job-gate/answer.h"
#include "cmd/job-gate/report.h"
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
	struct results results =
		results_start(&plan, (struct request){ .usual_metric = "wall_s", .shards = 1 });
	struct tally tally = { 0 };

	for (int i = 0; i < 7; i++) {
		answer_take(&results, (struct batch){ (size_t[]){ 0, 1, 2, 3 }, 4, .round = 1 },
			    input_from_memory(text, "answer"), 0);
		results_end_round(&results, 0, 1, true);
		results_end_round(&results, 1, 1, true);
		paired_weigh(&results.paired);
	}
	report_comparison(&results, (struct failing){ 0 }, &tally, "it ended");
}
