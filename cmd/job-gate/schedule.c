#include "cmd/job-gate/schedule.h"

#include <inttypes.h>

#include "cmd/job-gate/metrics.h"
#include "cmd/job-gate/report.h"
#include "cmd/job-gate/script.h"
#include "common/io/folder.h"
#include "common/proc/clock.h"
#include "common/proc/process.h"
#include "common/proc/stop.h"

struct gate {
	const struct schedule *schedule;
	struct results *results;
	double started, deadline;
	double *longest; /* see struct script; by the first job of a batch's case */
	bool *discards;  /* for each case, whether its output goes to /dev/null */
	uint64_t round;
	column_list open; /* the cases of this round */
};

/* All that we start inherits it. */
static void keep_to_one_core(void)
{
	int core = sched_getcpu();
	cpu_set_t cores;

	CPU_ZERO(&cores);
	CPU_SET((size_t)MAX(core, 0), &cores);
	if (sched_setaffinity(0, sizeof cores, &cores) != 0)
		die_errno("--share-core: cannot keep to one core");
}

/* Figures are looked for in the first round, and then only where there were some. */
static bool wants_figures(const struct gate *gate, size_t case_number)
{
	return metrics_need_figures(gate->results, case_number) &&
	       (gate->round == 1 || gate->results->cases[case_number].has_figures);
}

/* The logs, in which job-figures finds all of the output, and any traces go into `folder`. */
static const char *default_script(struct buf *text, struct batch batch, const char *folder)
{
	buf_printf(text, "launch-with-timeout --quiet --count cpu --parallel %zu", batch.count);
	if (batch.discards_output)
		buf_add_str(text, " --discard");
	if (folder) {
		buf_add_str(text, " --dir ");
		shell_quote(text, view_of(folder));
	}
	buf_add_str(text, folder ? " 10m | job-figures" : " 10m");
	return buf_str(text);
}

static bool run_batch(struct gate *gate, const size_t *jobs, size_t count)
{
	const struct schedule *schedule = gate->schedule;
	size_t case_number = gate->results->plan->jobs.at[jobs[0]].case_number;
	bool is_warmup = gate->round <= schedule->warmup;
	struct batch batch = { jobs,
			       count,
			       gate->round,
			       is_warmup,
			       .has_our_folder = !schedule->script &&
						 !gate->discards[case_number] &&
						 wants_figures(gate, case_number),
			       .discards_output = gate->discards[case_number] };
	struct buf text = { 0 }, folder = { 0 }, progress = { 0 };

	if (stop_signal() || now() >= gate->deadline)
		return false;
	if (batch.has_our_folder)
		make_temporary_folder(&folder);
	buf_printf(&progress, "%s %" PRIu64 ": %zu of %zu cases open",
		   is_warmup ? "warm-up" : "round", gate->round, gate->open.len,
		   gate->results->plan->cases.len);

	struct script script = {
		.text = schedule->script
				? schedule->script
				: default_script(&text, batch,
						 batch.has_our_folder ? buf_str(&folder) : NULL),
		.deadline = gate->deadline,
		.longest = &gate->longest[count == 1 ? jobs[0]
					  : schedule->shares_core
						  ? gate->results->plan->cases.at[case_number]
							    .sides.at[0]
						  : 0],
		/* If an undecided row is red, a hang need not be told from a run that is slow. */
		.is_patient = gate->round > 1 && !schedule->failing.is_default &&
			      !schedule->failing.verdict[VERDICT_INCONCLUSIVE],
		.progress = buf_str(&progress),
		.since = gate->started,
	};
	bool has_answer = script_run(script, gate->results, batch);

	if (batch.has_our_folder)
		remove_all(buf_str(&folder));
	buf_free(&text);
	buf_free(&folder);
	buf_free(&progress);
	return has_answer;
}

/* The default SCRIPT gets one job at a time, so that a file is read before the next job writes it.
 */
static bool run_jobs(struct gate *gate, const size_t *cases, size_t count)
{
	column_list jobs = { 0 };
	bool is_whole = true;

	if (gate->results->request.is_alone)
		ARRAY_PUSH(jobs, 0);
	for (size_t i = 0; i < count && !gate->results->request.is_alone; i++)
		plan_shuffle(gate->results->plan, cases[i], &jobs);

	size_t step = gate->schedule->script || gate->schedule->shares_core ? jobs.len : 1;

	for (size_t i = 0; i < jobs.len && is_whole; i += step)
		is_whole = run_batch(gate, jobs.at + i, step);
	free(jobs.at);
	return is_whole;
}

/* To keep much output slows a job, which would favour a side that writes to /dev/null by itself. */
static bool starts_to_discard(struct gate *gate, size_t case_number)
{
	const struct case_results *one = &gate->results->cases[case_number];

	if (gate->schedule->script || gate->discards[case_number])
		return false;
	gate->discards[case_number] = one->is_wordy && !one->has_figures && !one->has_bad_row;
	return gate->discards[case_number];
}

/* Runs their round, and again if it has shown that they must be run in another way. */
static bool run_cases(struct gate *gate, const size_t *cases, size_t count)
{
	struct results *results = gate->results;
	bool is_whole, is_void;

	do {
		size_t kept = results->samples.rows.len;

		is_whole = run_jobs(gate, cases, count);
		is_void = !is_whole || starts_to_discard(gate, cases[0]);
		for (size_t i = 0; i < count; i++)
			results_end_round(results, cases[i], gate->round,
					  !is_void && gate->round > gate->schedule->warmup);
		if (is_void && !results_has_failed(results, cases[0]))
			results->samples.rows.len = kept;
	} while (is_whole && is_void);
	results_save(results, false);
	return is_whole;
}

/* Returns why it was cut short, or NULL. */
static const char *run_round(struct gate *gate)
{
	const struct schedule *schedule = gate->schedule;
	size_t count = schedule->script && !schedule->shares_core ? gate->open.len : 1;
	bool is_whole = true;

	for (size_t i = 0; i < gate->open.len && is_whole; i += count)
		is_whole = run_cases(gate, gate->open.at + i, count);
	paired_weigh(&gate->results->paired);
	if (!is_whole)
		return stop_signal() ? "the gate was interrupted" : "--budget ran out";
	if (gate->round == schedule->warmup + 1)
		metrics_require_used(gate->results);
	if (schedule->fails_fast && report_is_red(gate->results, &schedule->failing))
		return "--fail-fast stopped the gate";
	return NULL;
}

const char *schedule_run(const struct schedule *schedule, struct results *results)
{
	struct gate gate = { schedule, results, .started = now(),
			     .longest = allocate(results->plan->jobs.len, sizeof *gate.longest),
			     .discards = allocate(results->plan->cases.len, sizeof(bool)) };
	const char *stop = NULL;

	gate.deadline = schedule->budget > 0 ? gate.started + schedule->budget : INFINITY;
	if (schedule->shares_core)
		keep_to_one_core();
	for (gate.round = 1; gate.round <= schedule->warmup + schedule->max_rounds && !stop;
	     gate.round++) {
		gate.open.len = 0;
		for (size_t number = 0; number < results->plan->cases.len; number++)
			if (results_is_open(results, number))
				ARRAY_PUSH(gate.open, number);
		if (gate.open.len == 0)
			break;
		stop = run_round(&gate);
	}
	script_end_progress();
	free(gate.open.at);
	free(gate.longest);
	free(gate.discards);
	return stop;
}
