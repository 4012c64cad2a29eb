/* job-explain: profile the two sides of each regression by turns, until its cause is proven. */
#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

#include "cmd/job-explain/answer.h"
#include "common/base/clock.h"
#include "common/io/folder.h"

#define USUAL_BUDGET_S 120.0 /* for one pair of jobs */
#define LONGEST_RUN_S 1800.0

enum { SAMPLES_A_RUN = 1500, LEAST_HERTZ = 49, USUAL_HERTZ = 499, MOST_HERTZ = 4999 };

enum { ROUNDS_FOR_SAME = 8 }; /* after which profiles that are the same will stay so */

enum { MOST_TASKS_A_CORE = 20 };

/* The numbers of rounds after which stack-diff is asked. It shares its error rate among them. */
static const size_t looks[] = { 3, 5, 8, 12, 20, 32 };

static const char *folder, *base_name;
static double budget;
static struct tally tally = { .comparisons = true };

static const struct cli_option options[] = {
	{ "dir", 0, "DIR", "keep the profiles and flame graphs in DIR", CLI_TEXT(&folder) },
	{ "budget", 0, "DURATION", "give up after this long (default: 2m a case)",
	  CLI_SECONDS(&budget) },
	{ "base", 0, "VARIANT", "the base (default: base or baseline)", CLI_TEXT(&base_name) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "job-explain",
	.summary = "name the function behind each regression",
	.operands = "COMPARISON",
	.min_operands = 1,
	.details = "Reads the jobs that were compared from standard input.",
	.example = "job-explain --dir why comparison.tsv < jobs.tsv | tsv-where rank=1",
	.options = options,
};

static struct regressions regressions;
static struct plan plan;
static ARRAY(struct study *) studies;

static const struct job *candidate_of(const struct regression *regression, const char *path)
{
	struct view variant = regression_variant(&regressions, regression);
	size_t column = header_find(&plan.header, VIEW("variant"));

	FOR_EACH (job, plan.jobs)
		if (job->side > 0 &&
		    (variant.len == 0 || column == NOT_FOUND ||
		     view_equal(job->cells[column], variant)) &&
		    regression_is_of(&regressions, regression, &plan.header, job->cells))
			return job;
	die("%s:%zu: no job has the labels of this regression", path, (size_t)regression->line);
}

static enum subject subject_of(const struct regression *regression)
{
	struct view metric = regression->metric;

	return regression->traits.unit == UNIT_BYTES || view_find(metric, "alloc") ||
			       view_starts_with(metric, "gc") || view_starts_with(metric, "gen") ||
			       view_find(metric, "pause") || view_find(metric, "fault")
		       ? OF_ALLOCATIONS
		       : OF_TIME;
}

/* A short run gets enough samples, and a long one not too many. */
static unsigned hertz_for(const struct regression *regression)
{
	double hertz = SAMPLES_A_RUN / regression->figures.base.real;

	if (!view_is_one_of(regression->metric, "wall_s cpu_s user_s") || !(hertz > 0))
		return USUAL_HERTZ;
	return (unsigned)MAX(LEAST_HERTZ, MIN(hertz, MOST_HERTZ)) | 1;
}

static struct study *study_of(const struct job *cand, enum subject subject, unsigned hertz)
{
	struct study *study;

	for (size_t i = 0; i < studies.len; i++)
		if (studies.at[i]->jobs[CAND] == cand && studies.at[i]->subject == subject)
			return studies.at[i];
	study = allocate(1, sizeof *study);
	*study = (struct study){ &plan,
				 { plan_job(&plan, cand->case_number, 0), cand },
				 subject,
				 hertz,
				 .folder = text_printf("%s/profiles-%zu",
						       folder ? folder : scratch_folder(),
						       studies.len + 1) };
	ARRAY_PUSH(studies, study);
	study_start(study);
	return study;
}

/* The label that a harness added, such as "Suite.Parse(N: 5)" or "BenchmarkParse/big"; or empty. */
static struct view benchmark_of(const struct regression *regression)
{
	size_t key = regressions_find_key(&regressions, VIEW("name"));

	return key != NOT_FOUND && header_find(&plan.header, VIEW("name")) >= plan.labels
		       ? regression->cells[key]
		       : VIEW("");
}

/*
 * A harness runs for a fixed time, so a slower function runs less often. Its profiles are cut down
 * to the one benchmark, and scaled to what the gate measured for one operation.
 */
static void weigh_per_operation(struct question *question, enum subject subject)
{
	const struct regression *regression = question->regression;
	struct view name = benchmark_of(regression);
	struct number figures[SIDES] = { regression->figures.base, regression->figures.cand };
	enum unit unit = regression->traits.unit;
	size_t start = 0, end = 0;
	const char *of_go = view_find(name, ".Benchmark"); /* after the package's path */

	if (name.len == 0)
		return;
	if (of_go)
		name = view_between(of_go + 1, name.at + name.len);
	for (; end < name.len &&
	       (isalnum((unsigned char)name.at[end]) || strchr("_.:", name.at[end]));
	     end++)
		if (strchr(".:", name.at[end]))
			start = end + 1;
	if (end > start)
		buf_printf(&question->focus, "(\\b|Benchmark)%.*s(\\b|_\\w*jmh)",
			   (int)(end - start), name.at + start);
	/* No frame has the name of one part of a Go benchmark, so stack-diff must weigh those. */
	if (of_go && view_find(name, "/"))
		return;

	double scale = unit == UNIT_S ? 1e9 : unit == UNIT_MS ? 1e6 : 1;

	if (unit == UNIT_NONE || unit == UNIT_PCT ||
	    (unit == UNIT_BYTES) != (subject == OF_ALLOCATIONS) ||
	    !(figures[BASE].real > 0 && figures[CAND].real > 0))
		return;
	for (enum side side = BASE; side < SIDES; side++) {
		buf_separate(&question->totals, ":");
		buf_add_real(&question->totals,
			     unit == UNIT_PER_S ? 1e9 / figures[side].real
						: figures[side].real * scale,
			     9);
	}
}

static bool has_time(const struct study *study, double deadline)
{
	if (budget == 0)
		return study->rounds < looks[0] || study->spent_s < USUAL_BUDGET_S;
	return now() + study->spent_s / (double)MAX(study->rounds, 1) < deadline;
}

/* Says whether it got that far. */
static bool record(struct study *study, size_t rounds, double deadline)
{
	while (study->rounds < rounds && study->trouble.len == 0 && has_time(study, deadline)) {
		if (isatty(STDERR_FILENO))
			dprintf(STDERR_FILENO, "profiling: round %zu, %.0f s\33[K\r",
				study->rounds + 1, study->spent_s);
		study_add_round(study, MIN(deadline, now() + LONGEST_RUN_S));
	}
	if (isatty(STDERR_FILENO))
		write_all(STDERR_FILENO, VIEW("\33[K"));
	return study->rounds >= rounds;
}

static double rise_of(const struct regression *regression)
{
	return regression->figures.cand.real - regression->figures.base.real;
}

/* Wall time that rose without CPU time, and that no function's CPU time accounts for. */
static bool may_be_waiting(const struct regression *regression, const struct answer *answer)
{
	return view_is(regression->metric, "wall_s") &&
	       study_shows_waiting(answer->study, rise_of(regression)) &&
	       answer->size <= rise_of(regression) * 1e9 / 2;
}

/* On a busy machine, more CPU time brings more waiting for a core, but only so much. */
static bool may_bring_waiting(const struct regression *regression, const struct answer *answer)
{
	return answer->is_proven &&
	       (!answer->is_in_ns || answer->size * MOST_TASKS_A_CORE >= rise_of(regression) * 1e9);
}

static void explain(size_t number, const struct job *cand, double deadline, struct tsv_writer *out)
{
	static struct answer usual, of_waits;
	const struct regression *regression = &regressions.all.at[number];
	struct question question = { &regressions, regression, .looks = LENGTH_OF(looks) };
	struct study *study = study_of(cand, subject_of(regression), hertz_for(regression));
	char *flame_path = folder ? text_printf("%s/flame-%zu.svg", folder, number + 1) : NULL;
	struct answer *answer = &usual;
	struct buf remark = { 0 };
	bool goes_on = true;

	weigh_per_operation(&question, study->subject);
	for (size_t look = 0; look < LENGTH_OF(looks) && goes_on; look++) {
		if (look + 1 < LENGTH_OF(looks) && study->rounds >= looks[look + 1])
			continue;
		goes_on = record(study, looks[look], deadline);
		answer_seek(answer = &usual, study, &question);
		remark.len = 0;
		if (may_be_waiting(regression, &usual)) {
			struct study *waits = study_of(cand, OF_WAITS, study->hertz);
			bool is_cause = may_bring_waiting(regression, &usual);

			record(waits, looks[look], deadline);
			answer_seek(&of_waits, waits, &question);
			if (is_cause && !(of_waits.is_proven && of_waits.size > usual.size))
				buf_add_str(&remark, "; the rest is waiting, perhaps for a core");
			else if (of_waits.trouble.len == 0 || usual.is_proven || look > 0)
				answer = &of_waits;
			if (of_waits.trouble.len > 0 && !is_cause)
				buf_add_str(&remark, "; wall time rose without CPU time");
		}
		goes_on &= !answer->is_proven && answer->trouble.len == 0 &&
			   !(answer->is_same && study->rounds >= ROUNDS_FOR_SAME);
	}
	if (!answer->is_proven && answer->trouble.len == 0 && answer->study->trouble.len > 0)
		buf_printf(&remark, "; profiling stopped: %s", buf_str(&answer->study->trouble));
	if (view_is(buf_view(&study->profiler), "callgrind"))
		buf_add_str(&remark,
			    "; perf cannot record here, so callgrind counted instructions");
	answer_write(answer, &question, buf_str(&remark), flame_path, out, &tally);
	buf_free(&question.focus);
	buf_free(&question.totals);
	buf_free(&remark);
	free(flame_path);
}

int main(int argc, char **argv)
{
	const char *path = cli_parse(&program, argc, argv).at[0];
	double end = now() + budget;

	if (strcmp(path, "-") == 0 || isatty(STDIN_FILENO))
		cli_usage_error("give COMPARISON as a file, and the jobs on standard input");
	regressions = regressions_read(path);

	struct tsv_reader *jobs = tsv_open_path("-");
	struct tsv_writer out = answer_start(&regressions);
	size_t count = regressions.all.len;

	if (count == 0) {
		while (tsv_next(jobs))
			continue;
		tsv_close(jobs);
		return cli_finish(EXIT_FINE);
	}
	plan = plan_of_jobs(jobs, base_name);
	for (size_t i = 0; i < count; i++)
		candidate_of(&regressions.all.at[i], path);
	for (size_t i = 0; i < count; i++)
		explain(i, candidate_of(&regressions.all.at[i], path),
			budget > 0 ? now() + (end - now()) / (double)(count - i) : INFINITY, &out);
	return tally_finish(&tally);
}
