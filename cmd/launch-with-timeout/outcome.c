#include "cmd/launch-with-timeout/outcome.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sys/wait.h>

#include "cmd/launch-with-timeout/options.h"
#include "common/base/signal_name.h"
#include "common/base/text.h"

enum { DUMP_KEPT_AT_EACH_END = 32 << 10 };

static struct buf *conclude(struct outcome *outcome, enum status status, int exit_status)
{
	outcome->status = status;
	outcome->exit_status = exit_status;
	buf_separate(&outcome->message, "; ");
	return &outcome->message;
}

static void judge_start_failure(struct outcome *outcome, const struct run *run)
{
	struct spawn_failure failure = run->start_failure;
	int exit_status = failure.error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;

	if (failure.step == SPAWN_CWD)
		buf_printf(conclude(outcome, STATUS_ERROR, EXIT_LAUNCHER_FAILED), "cwd: %s: %s",
			   run->job->settings[JOB_CWD], strerror(failure.error));
	else if (failure.step == SPAWN_CPUS)
		buf_printf(conclude(outcome, STATUS_ERROR, EXIT_LAUNCHER_FAILED),
			   "cpus: %s names a CPU that cannot be used here",
			   run->job->settings[JOB_CPUS]);
	else if (options.counts.has_valgrind && !run->in_setup)
		buf_printf(conclude(outcome, STATUS_ERROR, EXIT_LAUNCHER_FAILED),
			   "cannot run valgrind: %s; install it, or use --count cpu",
			   strerror(failure.error));
	else
		buf_printf(conclude(outcome, STATUS_ERROR, exit_status), "cannot run %s: %s",
			   quoted(view_of(run->words.at[0])), strerror(failure.error));
}

static void judge_timeout(struct outcome *outcome, const struct run *run)
{
	int status = run->tree->wait_status;
	bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
	struct buf *message =
		conclude(outcome, STATUS_TIMEOUT, killed ? shell_status(status) : EXIT_TIMED_OUT);

	if (!run->has_started)
		service_describe_timeout(message, &run->service, run->job->timeout);
	else
		buf_printf(message, "timed out after %.9g s", run->job->timeout);
}

static void judge_setup(struct outcome *outcome, const struct run *run)
{
	struct buf *message = conclude(outcome, STATUS_ERROR, EXIT_LAUNCHER_FAILED);

	buf_add_str(message, "setup ");
	if (run->ending == TIMED_OUT)
		buf_printf(message, "timed out after %.9g s", run->job->timeout);
	else
		process_describe(message, run->tree->wait_status);
}

static void add_match(struct buf *to, const struct run *run, enum check check)
{
	text_add_printable(to, buf_view(&run->findings.line[check]));
}

/* For a job that ran to its end. The message lists every fault, from the gravest. */
static void judge_work(struct outcome *outcome, const struct run *run)
{
	const struct job *job = run->job;
	const bool *found = run->findings.found;
	int wait_status = run_exited_well(run) ? 0 : run->tree->wait_status;
	int exit_status = wait_status ? shell_status(wait_status) : EXIT_BAD_RESULT;
	double wall = run_seconds(run);

	if (job->ready && service_describe_failure(&outcome->message, &run->service, run->tree)) {
		outcome->status = STATUS_FAIL;
		outcome->exit_status = exit_status = EXIT_BAD_RESULT;
	} else if (wait_status != 0) {
		process_describe(conclude(outcome, STATUS_FAIL, exit_status), wait_status);
	}

	bool has_finished = outcome->status == STATUS_PASS;

	if (found[CHECK_FORBID]) {
		buf_printf(conclude(outcome, STATUS_FAIL, exit_status),
			   "forbidden output /%s/: ", job->settings[JOB_FORBID]);
		add_match(&outcome->message, run, CHECK_FORBID);
	}
	if (has_finished && job->patterns[CHECK_EXPECT] && !found[CHECK_EXPECT])
		buf_printf(conclude(outcome, STATUS_FAIL, exit_status),
			   "expected output /%s/ is missing", job->settings[JOB_EXPECT]);
	if (has_finished && wall < job->min_time)
		buf_printf(conclude(outcome, STATUS_FAIL, exit_status),
			   "ended after %.3f s, before the minimum time of %.9g s", wall,
			   job->min_time);
	if (outcome->status == STATUS_FAIL && found[CHECK_TOLERATE]) {
		buf_add_str(conclude(outcome, STATUS_SKIP, EXIT_FINE), "tolerated: ");
		add_match(&outcome->message, run, CHECK_TOLERATE);
	}
	if (outcome->status == STATUS_PASS && job->trace.tracer != TRACER_NONE &&
	    run->trace.count == 0)
		buf_add(conclude(outcome, STATUS_ERROR, exit_status), buf_view(&run->trace.remark));
}

static void add_remarks(struct outcome *outcome, const struct run *run)
{
	struct buf *message = &outcome->message;

	if (run->trace.count > 0)
		buf_add_part(message, "; ", buf_view(&run->trace.remark));
	if (run->leftovers > 0)
		buf_printf(buf_separate(message, "; "), "stopped %zu process%s left running",
			   run->leftovers, run->leftovers > 1 ? "es" : "");
	if (run->tree->has_survivors)
		buf_add_str(conclude(outcome, STATUS_ERROR, EXIT_LAUNCHER_FAILED),
			    "a process of the job cannot be killed");
}

struct outcome outcome_of(const struct run *run, const char *trouble)
{
	struct outcome outcome = { .status = STATUS_PASS };
	int stop_signal = run->tree->stop_signal;

	if (run->ending == TIMED_OUT && !run->in_setup)
		judge_timeout(&outcome, run);
	if (trouble)
		buf_add_str(conclude(&outcome, STATUS_ERROR, EXIT_LAUNCHER_FAILED), trouble);
	else if (run->job->skip)
		buf_add_str(conclude(&outcome, STATUS_SKIP, EXIT_FINE), run->job->skip);
	else if (run->start_failure.error)
		judge_start_failure(&outcome, run);
	else if (run->ending == INTERRUPTED)
		buf_printf(conclude(&outcome, STATUS_ERROR, EXIT_SIGNAL_BASE + stop_signal),
			   "interrupted by SIG%s", signal_name(stop_signal));
	else if (run->in_setup)
		judge_setup(&outcome, run);
	else if (run->ending == ENDED_BY_ITSELF)
		judge_work(&outcome, run);
	add_remarks(&outcome, run);
	return outcome;
}

static bool has_column(const struct header *jobs, const char *name)
{
	return header_find(jobs, view_of(name)) != NOT_FOUND;
}

/* The settings that job-figures needs are in the rows, if any job can have them. */
static bool is_passed_on(const struct header *jobs, enum job_column column)
{
	return (column == JOB_CWD || column == JOB_EXPECT || column == JOB_FIGURES) &&
	       (options.settings[column] || has_column(jobs, job_column_name(column)));
}

struct header result_header(const struct header *jobs, size_t labels)
{
	struct header header = { 0 };

	header_add_first(&header, jobs, labels);
	header_add_words(&header, "status message exit_code signal wall_s user_s sys_s "
				  "max_rss_bytes command dir trace_file stdout stderr dump");
	count_add_columns(&options.counts, &header);
	for (enum job_column column = JOB_COMMAND; column < JOB_COLUMN_COUNT; column++)
		if (is_passed_on(jobs, column))
			header_add_words(&header, job_column_name(column));
	header_add_words(&header, "started traits");
	return header;
}

static void add_cell(struct buf *to, struct view text)
{
	buf_add_char(to, '\t');
	tsv_escape(to, text);
}

static void add_seconds(struct buf *to, double seconds)
{
	buf_add_char(to, '\t');
	buf_written(to, format_fixed(buf_room(to, NUMBER_ROOM), seconds, 6));
}

static void add_measures(struct buf *to, const struct run *run)
{
	const struct tree *tree = run->tree;

	if (isnan(run_seconds(run))) {
		buf_add_str(to, "\t\t\t\t\t\t");
		return;
	}
	if (WIFSIGNALED(tree->wait_status))
		buf_printf(to, "\t\t%d", WTERMSIG(tree->wait_status));
	else
		buf_printf(to, "\t%d\t", WEXITSTATUS(tree->wait_status));
	add_seconds(to, run_seconds(run));
	add_seconds(to, tree->user_s);
	add_seconds(to, tree->sys_s);
	buf_printf(to, "\t%ld", tree->max_rss_bytes);
}

static void add_excerpt(struct buf *to, const struct excerpt *excerpt)
{
	struct buf text = { 0 };

	excerpt_write(&text, excerpt);
	add_cell(to, buf_view(&text));
	buf_free(&text);
}

static void add_last_cells(struct buf *to, const struct header *jobs, const struct run *run)
{
	for (enum job_column column = JOB_COMMAND; column < JOB_COLUMN_COUNT; column++)
		if (is_passed_on(jobs, column))
			add_cell(to, view_of(run->job->settings[column]));
	buf_add_char(to, '\t');
	if (run->has_started)
		buf_printf(to, "%lld.%03ld", (long long)run->started.tv_sec,
			   run->started.tv_nsec / 1000000);
	buf_add_str(to, "\texit_code,signal,started=id command,dir,trace_file,stdout,stderr,dump");
	for (enum job_column column = JOB_COMMAND; column < JOB_COLUMN_COUNT; column++)
		if (is_passed_on(jobs, column))
			buf_printf(to, ",%s", job_column_name(column));
	buf_printf(to, "=text%s%s", has_column(jobs, "file") ? " file=key" : "",
		   has_column(jobs, "seed") ? " seed=run" : "");
}

void outcome_write_row(struct buf *to, const struct header *jobs, const struct run *run,
		       const struct outcome *outcome)
{
	struct excerpt dump = { .keep = DUMP_KEPT_AT_EACH_END };

	buf_add(to, run->job->labels);
	buf_add_str(to, status_name(outcome->status));
	add_cell(to, buf_view(&outcome->message));
	add_measures(to, run);
	add_cell(to, view_of(run->job->settings[JOB_COMMAND]));
	add_cell(to, buf_view(&run->folder));
	add_cell(to, buf_view(&run->trace.file));
	add_excerpt(to, &run->tree->out.excerpt);
	add_excerpt(to, &run->tree->err.excerpt);
	excerpt_add(&dump, buf_view(&run->dump));
	add_excerpt(to, &dump);
	excerpt_free(&dump);
	buf_add(to, buf_view(&run->counts.cells));
	for (size_t i = 0; run->counts.cells.len == 0 && i < options.counts.len; i++)
		buf_add_char(to, '\t');
	add_last_cells(to, jobs, run);
}
