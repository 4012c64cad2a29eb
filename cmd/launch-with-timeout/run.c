#include "cmd/launch-with-timeout/run.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/dotnet.h"
#include "cmd/launch-with-timeout/dump.h"
#include "cmd/launch-with-timeout/folder.h"
#include "cmd/launch-with-timeout/options.h"
#include "common/io/output.h"
#include "common/io/seal.h"

/* For a process that is about to end by itself, such as the tee in `> >(tee log)`. */
#define LEFTOVER_PATIENCE_S 0.1

struct run run_new(const struct job *job, struct tree *tree)
{
	return (struct run){
		.job = job,
		.tree = tree,
		.findings = { .patterns = job->patterns },
		.counts = { .plan = &options.counts },
		.trace = { .plan = &job->trace, .profiler = job->trace.profiler },
	};
}

static void prepare_folder(struct run *run, enum tracer tracer)
{
	if (options.dir) {
		if (run->folder.len == 0)
			make_job_folder(&run->folder, run->job);
		run->tree->out.log = create_in_folder(buf_str(&run->folder), "stdout.log");
		run->tree->err.log = create_in_folder(buf_str(&run->folder), "stderr.log");
	} else if (tracer != TRACER_NONE && run->folder.len == 0) {
		make_temporary_folder(&run->folder);
	}
}

static char **prepare_environment(struct run *run, enum tracer tracer)
{
	const struct job *job = run->job;
	const char *cwd = job->settings[JOB_CWD];
	char *path;

	for (char **entry = environ; *entry; entry++)
		if (!job->clean_env || view_starts_with(view_of(*entry), "PATH="))
			environment_put(&run->env, view_of(*entry));
	if (cwd && !job->clean_env && (path = realpath(cwd, NULL))) {
		environment_set(&run->env, "PWD", path);
		free(path);
	}
	for (size_t i = 0; i < options.env.len; i++)
		environment_put(&run->env, view_of(options.env.at[i]));
	for (size_t i = 0; i < job->env.len; i++)
		environment_put(&run->env, view_of(job->env.at[i]));
	if (options.counts.has_valgrind && !run->in_setup)
		valgrind_start(&run->counts.valgrind, run->tree, &run->words, &run->env);
	if (tracer != TRACER_NONE)
		trace_prepare(&run->trace, buf_str(&run->folder), &run->env, &run->words);
	return environment_list(&run->env);
}

static void search_output(void *search, struct view bytes)
{
	search_add(search, bytes);
}

/* The descriptor that the job gets in place of `ours`. */
static int prepare_stream(struct run *run, struct capture *capture, int ours)
{
	struct search *search = &run->searches[ours == STDERR_FILENO];

	if (run->in_setup)
		return capture_open(capture);
	search->findings = &run->findings;
	if (findings_are_wanted(&run->findings))
		capture->watcher = (struct watcher){ search_output, search };
	if (run->job->discards && ours == STDOUT_FILENO && !capture->watcher.see)
		return capture->job_end = open_nothing();
	if (options.lends_streams) {
		/* Through a pipe, a program would lose its colours and hold back its prompts. */
		if (!options.dir && !capture->watcher.see && isatty(ours))
			return INHERIT;
		capture->relay = ours;
	}
	return capture_open(capture);
}

static void prepare_command(struct run *run)
{
	struct script_rules rules = run->job->rules;
	char **word;

	if (run->in_setup)
		rules.allowed = NULL;
	if (run->in_setup || !options.lone_command || options.is_script)
		run->shell = script_argv(
			run->job->settings[run->in_setup ? JOB_SETUP : JOB_COMMAND], rules);
	for (word = run->shell ? run->shell : options.lone_command; *word; word++)
		ARRAY_PUSH(run->words, *word);
	ARRAY_PUSH(run->words, NULL);
}

static void start(struct run *run)
{
	const struct job *job = run->job;
	struct tree *tree = run->tree;
	enum tracer tracer = run->in_setup ? TRACER_NONE : job->trace.tracer;
	bool is_attached = tracer != TRACER_NONE && trace_attaches(&run->trace);
	bool is_counted = options.counts.has_counters && !run->in_setup;
	struct spawn_request request = {
		.cwd = job->settings[JOB_CWD],
		.cpus = job->settings[JOB_CPUS] && !run->in_setup ? &job->cpus : NULL,
		.stopped = is_attached || is_counted,
	};

	prepare_folder(run, tracer);
	prepare_command(run);
	request.env = prepare_environment(run, tracer);
	request.words = run->words.at;
	request.streams.in = INHERIT;
	request.streams.out = prepare_stream(run, &tree->out, STDOUT_FILENO);
	request.streams.err = prepare_stream(run, &tree->err, STDERR_FILENO);
	tree->first_thread.is_wanted = options.counts.has_queue;
	clock_gettime(CLOCK_REALTIME_COARSE, &run->started);
	tree->started = now();
	tree->leader = spawn(&request);
	if (is_counted)
		counts_attach(&run->counts, tree->leader);
	if (is_attached)
		trace_attach(&run->trace, tree);
	if (request.stopped) {
		tree->started = now();
		kill(tree->leader, SIGCONT);
	}
	run->has_started = true;
}

static void take_dump(struct run *run)
{
	const char *folder = options.dir ? buf_str(&run->folder) : NULL;
	int file;
	bool written;

	dump_processes(&run->dump, run->tree, folder);
	if (!folder)
		return;
	file = create_in_folder(folder, "dump.txt");
	written = write_all(file, buf_view(&run->dump));
	close(file);
	if (!written)
		die_errno("cannot write dump.txt");
}

static void stop(struct run *run)
{
	struct tree *tree = run->tree;

	if (run->ending == ENDED_BY_ITSELF && tree_await_end(tree, now() + LEFTOVER_PATIENCE_S))
		return;
	if (run->ending == TIMED_OUT && options.dump_timeout > 0)
		take_dump(run);
	dotnet_remove_endpoints(tree);
	if (run->ending == ENDED_BY_ITSELF)
		run->leftovers = tree_stop(tree, SIGTERM, options.kill_after);
	else
		tree_stop(tree,
			  run->ending == TIMED_OUT ? options.timeout_signal : tree->stop_signal,
			  options.kill_after);
}

/* Runs the setup or the command, until none of its processes is left. */
static void run_processes(struct run *run)
{
	start(run);
	run->ending = run->in_setup ? tree_await_leader(run->tree, run->job->timeout)
				    : trace_await(&run->trace, run->tree, run->job->timeout);
	stop(run);
	run->start_failure = spawn_failure();
	tree_drain(run->tree, run->ending == ENDED_BY_ITSELF);
}

/* Leaves nothing in the run but its folder and its trace. */
static void start_over(struct run *run)
{
	struct tree *tree = run->tree;
	struct buf folder = run->folder;
	struct trace trace = run->trace;

	run->folder = (struct buf){ 0 };
	run->trace = (struct trace){ 0 };
	run_free(run);
	tree_free(tree);
	*tree = tree_new(tree->child_events, tree->lifeline);
	*run = run_new(run->job, tree);
	run->folder = folder;
	run->trace = trace;
}

static bool ended_well(const struct run *run)
{
	return run->ending == ENDED_BY_ITSELF && run_exited_well(run);
}

static bool run_setup(struct run *run)
{
	run->in_setup = true;
	run_processes(run);
	if (!ended_well(run) || run->tree->has_survivors)
		return false;
	start_over(run);
	return true;
}

void run_job(struct run *run)
{
	const struct job *job = run->job;
	struct tree *tree = run->tree;

	if (job->settings[JOB_SETUP] && !run_setup(run))
		return;
	run_processes(run);
	search_finish(&run->searches[0]);
	search_finish(&run->searches[1]);
	if (job->trace.tracer != TRACER_NONE &&
	    trace_finish(&run->trace, tree, buf_str(&run->folder)) && ended_well(run)) {
		start_over(run);
		run_job(run);
	} else if (ended_well(run)) {
		counts_read(&run->counts, tree);
	}
}

/* A script sees to the allowed statuses itself: if it ends with one, it has ended early. */
bool run_exited_well(const struct run *run)
{
	int status = run->tree->wait_status;

	return status == 0 ||
	       (!run->shell && WIFEXITED(status) && run->job->allowed[WEXITSTATUS(status)]);
}

bool run_is_cut(const struct run *run)
{
	return run->ending != ENDED_BY_ITSELF || isnan(run_seconds(run)) ||
	       WIFSIGNALED(run->tree->wait_status) || is_unfinished(run->tree->out.pipe);
}

double run_seconds(const struct run *run)
{
	if (!run->has_started || run->in_setup || run->start_failure.error ||
	    !run->tree->leader_ended)
		return NAN;
	return run->tree->ended - run->tree->started;
}

void run_free(struct run *run)
{
	free(run->shell);
	free(run->words.at);
	counts_free(&run->counts);
	environment_free(&run->env);
	buf_free(&run->searches[0].window);
	buf_free(&run->searches[1].window);
	findings_free(&run->findings);
	buf_free(&run->folder);
	trace_free(&run->trace);
	buf_free(&run->dump);
}
