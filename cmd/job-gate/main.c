/* job-gate: run a base and its candidates in rounds, until each comparison is decided. */
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/job-gate/metrics.h"
#include "cmd/job-gate/report.h"
#include "cmd/job-gate/schedule.h"
#include "common/base/clock.h"
#include "common/proc/process.h"
#include "common/proc/stop.h"

#define NO_SEED UINT64_MAX

enum { USUAL_MAX_ROUNDS = 200, RUNS_ALONE = 10 };

static struct request request = { .shards = 1 };
static struct schedule schedule;
static struct cli_words fail_on;
static const char *base_name, *prepare, *expect;
static uint64_t seed = NO_SEED;
static struct tally tally;

static const struct cli_option options[] = {
	METRIC_OPTIONS(request.choice),
	{ "only", 0, "LABEL=VALUE", "judge only the benchmarks with that label",
	  CLI_LIST(&request.only) },
	{ "base", 0, "VARIANT", "the base (default: base or baseline)", CLI_TEXT(&base_name) },
	THRESHOLD_OPTION(request.terms),
	FLOOR_OPTION(request.terms),
	HIGHER_OPTION(request.terms),
	LOWER_OPTION(request.terms),
	ZERO_OK_OPTION(request.terms),
	{ "prepare", 0, "SCRIPT", "run this before each run, untimed", CLI_TEXT(&prepare) },
	{ "expect", 0, "RE", "fail a run whose output does not match", CLI_TEXT(&expect) },
	{ "share-core", 0, NULL, "run a case's sides together on one core; judge cpu_s",
	  CLI_FLAG(&schedule.shares_core) },
	{ "quieter", 0, NULL, "take a quieter measure, or run less, where that tells the same",
	  CLI_FLAG(&schedule.is_quieter) },
	{ "runs", 0, "N", "run each side exactly N times",
	  CLI_COUNT(&request.least_rounds, 1, 1000000) },
	{ "max-rounds", 0, "N", "give up after N rounds (default 200)",
	  CLI_COUNT(&schedule.max_rounds, 1, 1000000) },
	{ "budget", 0, "DURATION", "give up after this long", CLI_SECONDS(&schedule.budget) },
	{ "fail-fast", 0, NULL, "stop as soon as a row fails for certain",
	  CLI_FLAG(&schedule.fails_fast) },
	{ "warmup", 0, "N", "first run N rounds that do not count",
	  CLI_COUNT(&schedule.warmup, 0, 1000000) },
	{ "samples", 0, "FILE", "keep the rows of the runs", CLI_TEXT(&request.samples_path) },
	{ "seed", 0, "N", "order the runs by seed N (default: a new seed)",
	  CLI_COUNT(&seed, 0, UINT32_MAX) },
	{ "shards", 0, "N", "share the chance of a false alarm among N gates",
	  CLI_COUNT(&request.shards, 1, 1000000) },
	FAIL_ON_OPTION(fail_on),
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "job-gate",
	.summary = "measure until it is proven whether a candidate is slower",
	.operands = "[SCRIPT] | BASE CAND...",
	.details = "Compares the commands BASE and CAND, or else the jobs on standard input.\n"
		   "SCRIPT turns each round's jobs into result rows; by default, the launcher.\n"
		   "Without a pipe or file on standard input, a lone operand is a command to time.",
	.example = "job-matrix suite.yaml | job-gate --budget 10m",
	.options = options,
};

/* Not if it is a terminal or /dev/null. */
static bool may_hold_jobs(int fd)
{
	struct stat file;

	return fstat(fd, &file) == 0 && !S_ISCHR(file.st_mode);
}

static struct plan read_plan(struct cli_words operands)
{
	request.is_alone = operands.len == 1 && !may_hold_jobs(STDIN_FILENO);
	if (operands.len <= 1 && !request.is_alone) {
		if (isatty(STDIN_FILENO))
			cli_usage_error("give commands, or jobs on standard input");
		schedule.script = operands.len == 1 ? operands.at[0] : NULL;
		return plan_of_jobs(tsv_open_path("-"), base_name);
	}
	if (base_name)
		cli_usage_error("--base is for jobs; of commands, the first is the base");
	if (request.is_alone)
		return plan_of_commands(
			(struct cli_words){ (char *[]){ operands.at[0], operands.at[0] }, 2 },
			true);
	return plan_of_commands(operands, isatty(STDOUT_FILENO));
}

static void settle_options(struct plan *plan)
{
	for (size_t i = 0; i < request.only.len; i++)
		if (!strchr(request.only.at[i], '='))
			cli_usage_error("--only takes LABEL=VALUE, such as name=Parse");
	if (request.least_rounds && schedule.max_rounds)
		cli_usage_error("give --runs or --max-rounds, not both");
	if (request.is_alone && !request.least_rounds)
		request.least_rounds = schedule.max_rounds ? schedule.max_rounds : RUNS_ALONE;
	if (!schedule.max_rounds)
		schedule.max_rounds =
			request.least_rounds ? request.least_rounds : USUAL_MAX_ROUNDS;
	request.usual_metric = schedule.shares_core ? "cpu_s" : "wall_s";
	schedule.failing = verdicts_that_fail(fail_on);
	if (prepare)
		plan_set(plan, JOB_SETUP, prepare);
	if (expect)
		plan_set(plan, JOB_EXPECT, expect);
}

/* Puts a program for people between our standard output and the terminal. */
static pid_t start_summary(const struct plan *plan)
{
	char *base = view_dup(plan_job(plan, 0, 0)->cells[plan->variant]);
	char *argv[] = { request.is_alone ? "tsv-table" : "summary-emit", "--no-fail", "--base",
			 base, NULL };
	int ends[2];

	if (request.is_alone || is_usual_base(view_of(base)))
		argv[2] = NULL;
	process_pipe(ends);

	pid_t pid =
		process_start(argv, NULL, (struct process_streams){ ends[0], INHERIT, INHERIT });

	if (pid < 0 || dup2(ends[1], STDOUT_FILENO) < 0)
		die_errno("cannot run %s", argv[0]);
	close(ends[0]);
	close(ends[1]);
	return pid;
}

int main(int argc, char **argv)
{
	struct plan plan = read_plan(cli_parse(&program, argc, argv));

	settle_options(&plan);

	struct results results = results_start(&plan, request);

	for (size_t number = 0; number < plan.cases.len; number++)
		metrics_start_case(&results, number);
	srandom((unsigned)(seed == NO_SEED ? (uint64_t)(now() * 1e9) : seed));
	put_siblings_on_path();
	stop_watch(0);

	const char *stop = schedule_run(&schedule, &results);
	pid_t summary = isatty(STDOUT_FILENO) ? start_summary(&plan) : 0;

	results_save(&results, true);
	if (stop_signal()) {
		schedule.failing.verdict[VERDICT_INCONCLUSIVE] = true;
		tally.no_fail = false;
	}
	if (request.is_alone)
		report_figures(&results, &tally, stop);
	else
		report_comparison(&results, schedule.failing, &tally,
				  stop                   ? stop
				  : request.least_rounds ? "--runs was reached"
							 : "--max-rounds was reached");

	int status = tally_finish(&tally);

	return summary && process_wait(summary) != 0 ? EXIT_TROUBLE : status;
}
