#include "cmd/job-gate/schedule.h"

#include <inttypes.h>

#include "cmd/job-gate/filter.h"
#include "cmd/job-gate/metrics.h"
#include "cmd/job-gate/quieter.h"
#include "cmd/job-gate/report.h"
#include "cmd/job-gate/script.h"
#include "common/base/clock.h"
#include "common/io/folder.h"
#include "common/proc/process.h"
#include "common/proc/stop.h"

/* How the default SCRIPT runs a case. */
struct way {
	bool discards_output;
	bool is_filtered, cannot_filter;
	struct quieter quieter;
};

struct gate {
	const struct schedule *schedule;
	struct results *results;
	double started, deadline;
	double *longest;  /* see struct script; by a batch's only job, or else its case's base */
	struct way *ways; /* for each case */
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

static bool is_quieter(const struct gate *gate, size_t case_number)
{
	const struct schedule *schedule = gate->schedule;

	return schedule->is_quieter && !schedule->script && !schedule->shares_core &&
	       !gate->results->request.is_alone && !gate->results->cases[case_number].has_figures;
}

/* The logs, in which job-figures finds all of the output, and any traces go into `folder`. */
static void add_default_script(struct buf *to, const struct gate *gate, size_t case_number,
			       struct batch batch, struct view folder)
{
	buf_printf(to, "launch-with-timeout --quiet --parallel %zu --count cpu", batch.count);
	if (is_quieter(gate, case_number))
		buf_add_str(to, ",thread,queue");
	if (gate->ways[case_number].quieter.shares_core)
		buf_printf(to, " --cpus %d", MAX(sched_getcpu(), 0));
	if (batch.discards_output)
		buf_add_str(to, " --discard");
	if (batch.has_our_folder) {
		buf_add_str(to, " --dir ");
		shell_quote(to, folder);
	}
	buf_add_str(to, batch.has_our_folder ? " 10m | job-figures" : " 10m");
}

static bool run_batch(struct gate *gate, size_t case_number, const size_t *jobs, size_t count)
{
	const struct schedule *schedule = gate->schedule;
	const struct plan *plan = gate->results->plan;
	const struct way *way = &gate->ways[case_number];
	struct batch batch = {
		.jobs = jobs,
		.count = count,
		.round = gate->round,
		.is_warmup = gate->round <= schedule->warmup,
		.has_our_folder = !schedule->script && !way->discards_output &&
				  wants_figures(gate, case_number),
		.discards_output = way->discards_output,
		.is_filtered = way->is_filtered,
	};
	bool is_whole_round = schedule->script && !schedule->shares_core;
	size_t timed =
		count == 1 ? jobs[0] : plan->cases.at[is_whole_round ? 0 : case_number].sides.at[0];
	struct buf text = { 0 }, folder = { 0 }, progress = { 0 };

	if (stop_signal() || now() >= gate->deadline)
		return false;
	if (batch.has_our_folder)
		buf_printf(&folder, "%s/jobs", scratch_folder());
	if (!schedule->script)
		add_default_script(&text, gate, case_number, batch, buf_view(&folder));
	buf_printf(&progress, "%s %" PRIu64 ": %zu of %zu cases open",
		   batch.is_warmup ? "warm-up" : "round", gate->round, gate->open.len,
		   plan->cases.len);

	/* If an undecided row is red, a hang need not be told from a run that is slow. */
	bool is_patient = gate->round > 1 && !schedule->failing.is_default &&
			  !schedule->failing.verdict[VERDICT_INCONCLUSIVE];
	struct script script = { schedule->script ? schedule->script : buf_str(&text),
				 gate->deadline,
				 &gate->longest[timed],
				 is_patient,
				 buf_str(&progress),
				 gate->started };
	bool has_answer = script_run(script, gate->results, batch);

	if (batch.has_our_folder)
		remove_all(buf_str(&folder));
	buf_free(&text);
	buf_free(&folder);
	buf_free(&progress);
	return has_answer;
}

/* The default SCRIPT gets one job at a time, so that its file is read before another writes it. */
static bool run_jobs(struct gate *gate, const size_t *cases, size_t count)
{
	bool is_together = gate->schedule->script || gate->schedule->shares_core ||
			   gate->ways[cases[0]].quieter.shares_core;
	column_list jobs = { 0 };
	bool is_whole = true;

	if (gate->results->request.is_alone)
		ARRAY_PUSH(jobs, 0);
	for (size_t i = 0; i < count && !gate->results->request.is_alone; i++)
		plan_shuffle(gate->results->plan, cases[i], &jobs);
	for (size_t i = 0, step = is_together ? jobs.len : 1; i < jobs.len && is_whole; i += step)
		is_whole = run_batch(gate, cases[0], jobs.at + i, step);
	free(jobs.at);
	return is_whole;
}

/* Whether sides that ran at once have failed because of that, and so do it again. */
static bool clash_again(struct gate *gate, size_t case_number)
{
	size_t before = gate->results->cases[case_number].bad_rows;

	return run_jobs(gate, &case_number, 1) &&
	       gate->results->cases[case_number].bad_rows > before;
}

/* Whether the round has shown that the case must be run in another way. */
static bool changes_way(struct gate *gate, size_t case_number)
{
	const struct case_results *one = &gate->results->cases[case_number];
	struct way *way = &gate->ways[case_number];

	if (one->bad_rows > 0 && way->is_filtered && one->crashes == 0 && now() < gate->deadline) {
		way->cannot_filter = true;
	} else if (one->bad_rows > 0 && way->quieter.shares_core &&
		   clash_again(gate, case_number)) {
		way->quieter.shares_core = false;
		way->quieter.cannot_share = true;
	} else if (one->bad_rows == 0 && one->is_wordy && !one->has_figures &&
		   !way->discards_output) {
		/* To keep much output slows a job, which favours one that discards it by itself. */
		way->discards_output = true;
	} else {
		return false;
	}
	return true;
}

/* Runs a case's round by the default SCRIPT, and again for as long as its way changes. */
static bool run_case(struct gate *gate, size_t case_number)
{
	struct results *results = gate->results;
	struct case_results *one = &results->cases[case_number];
	struct way *way = &gate->ways[case_number];
	bool wants_filter = gate->schedule->is_quieter || results->request.only.len > 0;

	for (size_t kept = results->samples.rows.len;; results->samples.rows.len = kept) {
		one->bad_rows = one->crashes = 0;
		way->is_filtered =
			filter_case(results, case_number, wants_filter && !way->cannot_filter);
		if (!run_jobs(gate, &case_number, 1))
			return false;
		if (!changes_way(gate, case_number))
			break;
		results_drop_round(results, case_number);
	}
	if (is_quieter(gate, case_number) && one->bad_rows == 0 &&
	    gate->round > gate->schedule->warmup)
		quieter_measure(&way->quieter, results, case_number);
	return true;
}

static bool run_cases(struct gate *gate, const size_t *cases, size_t count)
{
	struct results *results = gate->results;
	size_t kept = results->samples.rows.len;
	bool is_whole =
		gate->schedule->script ? run_jobs(gate, cases, count) : run_case(gate, cases[0]);

	for (size_t i = 0; i < count; i++)
		results_end_round(results, cases[i], gate->round,
				  is_whole && gate->round > gate->schedule->warmup);
	if (!is_whole && !results_has_failed(results, cases[0]))
		results->samples.rows.len = kept; /* half a round is none */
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
			     .ways = allocate(results->plan->cases.len, sizeof *gate.ways) };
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
	for (size_t number = 0; number < results->plan->cases.len; number++)
		free(gate.ways[number].quieter.sides);
	return stop;
}
