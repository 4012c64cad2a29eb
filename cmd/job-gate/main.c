/* job-gate: run a base and its candidates in rounds, until each comparison is decided. */
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/job-gate/answer.h"
#include "common/base/text.h"
#include "common/proc/child.h"
#include "common/proc/clock.h"
#include "common/proc/stop.h"

#define LAUNCHER "exec launch-with-timeout --quiet --count cpu "
#define NO_SEED UINT64_MAX

static struct cli_words metric_names, fail_on;
static struct metric_options metric_options;
static const char *base_name, *samples_path;
static uint64_t max_rounds = 200, warmup, shards = 1, seed = NO_SEED;
static double budget;
static bool share_core;
static struct tally tally;

static const struct cli_option options[] = {
	{ "metrics", 0, "COLUMNS", "what to judge (default: wall_s)", CLI_NAMES(&metric_names) },
	{ "base", 0, "VARIANT", "the base (default: base or baseline)", CLI_TEXT(&base_name) },
	THRESHOLD_OPTION(metric_options),
	FLOOR_OPTION(metric_options),
	HIGHER_OPTION(metric_options),
	ZERO_OK_OPTION(metric_options),
	{ "share-core", 0, NULL, "run a case's sides together on one core; judge cpu_s",
	  CLI_FLAG(&share_core) },
	{ "max-rounds", 0, "N", "give up after N rounds (default 200)",
	  CLI_COUNT(&max_rounds, 1, 1000000) },
	{ "budget", 0, "DURATION", "give up after this long", CLI_SECONDS(&budget) },
	{ "warmup", 0, "N", "first run N rounds that do not count",
	  CLI_COUNT(&warmup, 0, 1000000) },
	{ "samples", 0, "FILE", "keep the rows of the runs", CLI_TEXT(&samples_path) },
	{ "seed", 0, "N", "order the runs by seed N (default: a new seed)",
	  CLI_COUNT(&seed, 0, UINT32_MAX) },
	{ "shards", 0, "N", "share the chance of a false alarm among N gates",
	  CLI_COUNT(&shards, 1, 1000000) },
	FAIL_ON_OPTION(fail_on),
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "job-gate",
	.summary = "measure until it is proven whether a candidate is slower",
	.operands = "[SCRIPT] | BASE CAND...",
	.max_operands = CLI_ANY,
	.details = "Compares the commands BASE and CAND, or else the jobs on standard input.\n"
		   "SCRIPT turns each round's jobs into result rows; by default, the launcher.",
	.example = "job-matrix suite.yaml | job-gate --budget 10m | tsv-table",
	.options = options,
};

struct gate {
	struct results results;
	const char *script;
	ARRAY(size_t) open; /* the cases of this round */
	double started;
};

static struct paired_cases choose_metrics(const struct plan *plan)
{
	static struct header header;
	struct paired_cases paired = { .shards = shards };

	for (size_t i = 0; i < metric_names.len; i++)
		if (header_find(&header, view_of(metric_names.at[i])) == NOT_FOUND)
			header_add(&header, view_of(metric_names.at[i]));
	if (header.width == 0)
		header_add_words(&header, share_core ? "cpu_s" : "wall_s");
	for (size_t column = 0; column < header.width; column++)
		if (header_find(&plan->header, header_name(&header, column)) < plan->labels)
			die("--metrics: %s is a label, and so cannot be compared",
			    quoted(header_name(&header, column)));
	require_limits_used(&metric_options, &header);
	for (size_t column = 0; column < header.width; column++)
		ARRAY_PUSH(paired.metrics, metric_for(&metric_options, &header, column));
	return paired;
}

static struct plan read_plan(struct cli_words operands)
{
	if (operands.len > 1 && base_name)
		cli_usage_error("--base is for jobs; of commands, the first is the base");
	if (operands.len > 1)
		return plan_of_commands(operands);
	if (isatty(STDIN_FILENO))
		cli_usage_error("give two commands, or jobs on standard input");
	return plan_of_jobs(tsv_open_path("-"), base_name);
}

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

/* The cursor is left at the line's start, so that whatever comes next writes over it. */
static void show_progress(const struct gate *gate, struct batch batch)
{
	if (isatty(STDERR_FILENO))
		dprintf(STDERR_FILENO, "%s %" PRIu64 ": %zu of %zu cases open, %.0f s\33[K\r",
			batch.is_warmup ? "warm-up" : "round", batch.round, gate->open.len,
			gate->results.plan->cases.len, now() - gate->started);
}

static const char *reason_to_stop(const struct gate *gate)
{
	if (stop_signal())
		return "the gate was interrupted";
	return now() - gate->started >= budget ? "--budget ran out" : NULL;
}

static bool is_flooded(int fd)
{
	struct stat file;

	if (fstat(fd, &file) != 0 || (size_t)file.st_size <= memory_limit())
		return false;
	warning("SCRIPT is stopped, as its answer is larger than the limit of memory");
	return true;
}

/* Both tables are files, so that we do nothing while jobs are timed. */
static const char *run_batch(struct gate *gate, struct batch batch)
{
	struct output jobs = { .fd = open_temporary(), .name = "the round's jobs" };
	int rows = open_temporary();
	const char *stop = NULL;
	struct child child;

	plan_write(gate->results.plan, batch.jobs, batch.count, batch.round, &jobs);
	output_flush(&jobs);
	buf_free(&jobs.buf);
	lseek(jobs.fd, 0, SEEK_SET);
	child_start_script(&child, gate->script,
			   (struct process_streams){ jobs.fd, rows, INHERIT });
	close(jobs.fd);
	do
		show_progress(gate, batch);
	while (child_await(&child, MIN(now() + 1, gate->started + budget)) != ENDED_BY_ITSELF &&
	       !(stop = reason_to_stop(gate)) && !is_flooded(rows));

	int status = child_finish(&child, SIGTERM);

	if (stop || stop_signal()) { /* Ctrl-C may have ended SCRIPT first */
		close(rows);
		return reason_to_stop(gate);
	}
	lseek(rows, 0, SEEK_SET);
	answer_take(&gate->results, batch, input_from_fd(rows, "SCRIPT's answer"), status);
	return NULL;
}

/* Runs a round of those open cases. Returns why it was cut short, or NULL. */
static const char *run_cases(struct gate *gate, const size_t *cases, size_t count, uint64_t round)
{
	column_list jobs = { 0 };
	const char *stop = reason_to_stop(gate);

	for (size_t i = 0; i < count; i++)
		plan_shuffle(gate->results.plan, cases[i], &jobs);
	if (!stop)
		stop = run_batch(gate, (struct batch){ jobs.at, jobs.len, round, round <= warmup });
	for (size_t i = 0; i < count && !stop; i++)
		results_end_round(&gate->results, cases[i], round, round <= warmup);
	free(jobs.at);
	return stop;
}

/* Returns why any cases were left open. */
static const char *run_rounds(struct gate *gate)
{
	const char *stop = NULL;

	for (uint64_t round = 1; round <= warmup + max_rounds && !stop; round++) {
		gate->open.len = 0;
		for (size_t number = 0; number < gate->results.plan->cases.len; number++)
			if (results_is_open(&gate->results, number))
				ARRAY_PUSH(gate->open, number);
		if (gate->open.len == 0)
			break;

		size_t count = share_core ? 1 : gate->open.len;

		for (size_t i = 0; i < gate->open.len && !stop; i += count)
			stop = run_cases(gate, gate->open.at + i, count, round);
		paired_weigh(&gate->results.paired);
	}
	if (isatty(STDERR_FILENO))
		write_all(STDERR_FILENO, VIEW("\33[K"));
	return stop ? stop : "--max-rounds was reached";
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct failing failing = verdicts_that_fail(fail_on);
	struct plan plan = read_plan(operands);
	struct paired_cases paired = choose_metrics(&plan);
	struct gate gate = {
		.results = results_start(&plan, paired, samples_path),
		.script = share_core ? LAUNCHER "--parallel 1000 10m" : LAUNCHER "10m",
	};

	if (operands.len == 1)
		gate.script = operands.at[0];
	if (budget == 0)
		budget = INFINITY;
	if (share_core)
		keep_to_one_core();
	srandom((unsigned)(seed == NO_SEED ? (uint64_t)(now() * 1e9) : seed));
	put_siblings_on_path();
	stop_watch(0);
	gate.started = now();

	const char *stop = run_rounds(&gate);

	samples_close(&gate.results.samples);
	results_write(&gate.results, &metric_options, failing, &tally, stop);
	return tally_finish(&tally);
}
