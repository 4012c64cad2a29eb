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
	struct contest contest = { .shares = 1 };
	struct tally tally = { 0 };

	ARRAY_PUSH(contest.metrics,
		   (struct metric){ .name = VIEW("wall_s"), .terms.threshold_pct = 5 });

	struct ledger ledger = ledger_start(&plan, contest, NULL);

	for (int i = 0; i < 7; i++) {
		answer_take(&ledger, (struct batch){ (size_t[]){ 0, 1 }, 2, 1, false },
			    input_from_memory(text, "answer"), 0);
		contest_weigh(&ledger.contest);
	}
	ledger_write(&ledger, &(struct metric_options){ 0 }, (struct failing){ 0 }, &tally,
		     "it ended");
}
