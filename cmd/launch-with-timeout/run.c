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
		.trace = { .plan = &job->trace },
	};
}

static void prepare_folder(struct run *run, enum tracer tracer)
{
	if (options.dir) {
		if (run->folder.len == 0)
			make_job_folder(&run->folder, options.dir, run->job->number,
					buf_view(&run->job->title));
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
	for (size_t i = 0; i < run->service.variables.len; i++)
		environment_put(&run->env, view_of(run->service.variables.at[i]));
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

static void see_service(void *context, struct view bytes)
{
	struct run *run = context;

	service_see(&run->service, bytes);
	search_add(&run->searches[1], bytes);
}

/* The descriptor that the job gets in place of `ours`. */
static int prepare_stream(struct run *run, struct capture *capture, int ours)
{
	struct search *search = &run->searches[ours == STDERR_FILENO];

	if (run->in_setup)
		return capture_open(capture);
	search->findings = &run->findings;
	if (run->job->ready && ours == STDERR_FILENO)
		capture->watcher = (struct watcher){ see_service, run };
	else if (findings_are_wanted(&run->findings))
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

static void prepare_words(struct run *run, enum job_column script)
{
	struct script_rules rules = run->job->rules;
	char **word;

	if (script != JOB_COMMAND)
		rules.allowed = NULL;
	if (script != JOB_COMMAND || !options.lone_command || options.is_script)
		run->shell = script_argv(run->job->settings[script], rules);
	for (word = run->shell ? run->shell : options.lone_command; *word; word++)
		ARRAY_PUSH(run->words, *word);
	ARRAY_PUSH(run->words, NULL);
}

/* Starts the setup, the service or the command. Of a service and its load, the service is traced.
 */
static void start(struct run *run, enum job_column script)
{
	const struct job *job = run->job;
	struct tree *tree = run->tree;
	enum tracer tracer = run->in_setup || tree->service ? TRACER_NONE : job->trace.tracer;
	bool is_attached = tracer != TRACER_NONE && trace_attaches(&run->trace);
	bool is_counted = options.counts.has_counters && !run->in_setup;
	struct spawn_request request = {
		.cwd = job->settings[JOB_CWD],
		.cpus = job->settings[JOB_CPUS] && !run->in_setup ? &job->cpus : NULL,
		.stopped = is_attached || is_counted,
	};

	if (!tree->service)
		prepare_folder(run, tracer);
	prepare_words(run, script);
	request.env = prepare_environment(run, tracer);
	request.words = run->words.at;
	request.streams.in = script == JOB_SERVICE ? open_nothing() : INHERIT;
	request.streams.err = prepare_stream(run, &tree->err, STDERR_FILENO);
	request.streams.out = script == JOB_SERVICE
				      ? request.streams.err
				      : prepare_stream(run, &tree->out, STDOUT_FILENO);
	tree->first_thread.is_wanted = options.counts.has_first_thread && !job->ready;
	clock_gettime(CLOCK_REALTIME_COARSE, &run->started);
	tree->started = now();
	tree->leader = spawn(&request);
	close_once(&request.streams.in);
	if (is_counted)
		counts_attach(&run->counts, tree->leader);
	if (is_attached)
		trace_attach(&run->trace, tree);
	if (request.stopped) {
		tree->started = now();
		kill(tree->leader, SIGCONT);
	}
	run->has_started = script == JOB_COMMAND;
}

static void forget_start(struct run *run)
{
	free(run->shell);
	free(run->words.at);
	environment_free(&run->env);
	run->shell = NULL;
	run->words = (word_list){ 0 };
	run->env = (struct environment){ 0 };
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

	if (run->ending == ENDED_BY_ITSELF && !tree->service &&
	    tree_await_end(tree, now() + LEFTOVER_PATIENCE_S))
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

static void end_processes(struct run *run)
{
	stop(run);
	run->start_failure = spawn_failure();
	tree_drain(run->tree, run->ending == ENDED_BY_ITSELF);
}

static void run_command(struct run *run)
{
	start(run, JOB_COMMAND);
	run->ending = trace_await(&run->trace, run->tree, run->job->timeout);
}

/* The job's CPU time is what the service and the load use while the load runs. */
static void run_with_service(struct run *run)
{
	struct tree *tree = run->tree;
	struct cpu_time before, after;

	run->service.ready = run->job->ready;
	start(run, JOB_SERVICE);
	run->ending = service_await(&run->service, tree, run->job->timeout);
	before = tree_cpu_time(tree);
	if (tree->service) {
		forget_start(run);
		run_command(run);
	}
	after = tree_cpu_time(tree);
	end_processes(run);
	run->leftovers = 0;
	tree->user_s = MAX(after.user_s - before.user_s, 0);
	tree->sys_s = MAX(after.sys_s - before.sys_s, 0);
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
	return run->ending == ENDED_BY_ITSELF && run_exited_well(run) &&
	       !run->tree->service_failed && (run->in_setup || run->has_started);
}

static bool run_setup(struct run *run)
{
	run->in_setup = true;
	start(run, JOB_SETUP);
	run->ending = tree_await_leader(run->tree, run->job->timeout);
	end_processes(run);
	if (!ended_well(run) || run->tree->has_survivors)
		return false;
	start_over(run);
	return true;
}

void run_job(struct run *run)
{
	const struct job *job = run->job;
	struct tree *tree = run->tree;

	if (job->trace.profiler)
		run->trace.profiler = job->trace.profiler;
	if (job->settings[JOB_SETUP] && !run_setup(run))
		return;
	if (job->ready) {
		run_with_service(run);
	} else {
		run_command(run);
		end_processes(run);
	}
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
	       run->tree->service_failed || WIFSIGNALED(run->tree->wait_status) ||
	       is_unfinished(run->tree->out.pipe);
}

double run_seconds(const struct run *run)
{
	if (!run->has_started || run->start_failure.error || !run->tree->leader_ended)
		return NAN;
	return run->tree->ended - run->tree->started;
}

void run_free(struct run *run)
{
	forget_start(run);
	service_free(&run->service);
	counts_free(&run->counts);
	buf_free(&run->searches[0].window);
	buf_free(&run->searches[1].window);
	findings_free(&run->findings);
	buf_free(&run->folder);
	trace_free(&run->trace);
	buf_free(&run->dump);
}
