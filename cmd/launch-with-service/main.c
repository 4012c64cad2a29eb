/* launch-with-service: start a service, wait until it is ready, run a load on it, and stop it. */
#include <signal.h>
#include <unistd.h>

#include "common/io/cli.h"
#include "common/io/output.h"
#include "common/io/seal.h"
#include "common/proc/pool.h"
#include "common/proc/script.h"
#include "common/proc/service.h"

static struct service service;
static struct cli_words scripts;
static double ready_timeout = 60;

static const struct cli_option options[] = {
	{ "ready", 0, "RE", "the line of SERVICE's output that says it is ready; required",
	  CLI_PATTERN(&service.ready) },
	{ "ready-timeout", 0, "DURATION", "wait this long for that line (default 60s; 0: no limit)",
	  CLI_SECONDS(&ready_timeout) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "launch-with-service",
	.summary = "run a load against a service that is started for it",
	.operands = "SERVICE LOAD",
	.min_operands = 2,
	.details = "Both are scripts for sh. LOAD gets RE's named groups and service_pid as "
		   "variables.",
	.example = "launch-with-service --ready 'on (?<url>http\\S+)' ./serve 'wrk \"$url\"'",
	.options = options,
};

static void see_service(void *context, struct view bytes)
{
	write_all(STDERR_FILENO, bytes);
	service_see(context, bytes);
}

static void start(struct tree *tree, const char *script, struct process_streams streams)
{
	char **argv = script_argv(script, (struct script_rules){ 0 });
	pid_t pid = process_start(argv, NULL, streams);

	if (pid < 0)
		die_errno("cannot run %s", argv[0]);
	tree->leader = pid;
	tree->started = now();
}

/* Its output goes through us, as only we know whether it is whole. */
static enum ending run_load(struct tree *tree)
{
	int out = isatty(STDOUT_FILENO) ? INHERIT : capture_open(&tree->out);

	tree->out.relay = STDOUT_FILENO;
	for (size_t i = 0; i < service.variables.len; i++)
		putenv(service.variables.at[i]);
	start(tree, scripts.at[1], (struct process_streams){ INHERIT, out, INHERIT });
	supervisor_step_aside();
	return tree_await_leader(tree, 0);
}

static void run_both(void *context)
{
	struct tree *tree = context;
	int output = capture_open(&tree->err);
	struct buf why = { 0 };
	enum ending ending;

	tree->err.watcher = (struct watcher){ see_service, &service };
	start(tree, scripts.at[0], (struct process_streams){ open_nothing(), output, output });
	ending = service_await(&service, tree, ready_timeout);
	if (tree->service)
		ending = run_load(tree);
	tree_stop(tree, tree->stop_signal ? tree->stop_signal : SIGTERM, GRACE_S);
	tree_drain(tree, true);
	if (ending == TIMED_OUT) {
		service_describe_timeout(&why, &service, ready_timeout);
	} else if (!service_describe_failure(&why, &service, tree) && tree->wait_status != 0) {
		trouble_status = shell_status(tree->wait_status);
		buf_add_str(&why, "the load ");
		process_describe(&why, tree->wait_status);
	}
	if (why.len > 0)
		die("%s", buf_str(&why));
	if (is_unfinished(tree->out.pipe))
		die("the load left its output unfinished");
}

/* The reply to a failure is its message, with the exit status for a number. */
static bool serve(void *context, struct tree *tree, const struct message *job,
		  struct message *reply)
{
	(void)context;
	(void)job;
	buf_add_str(&reply->bytes, attempt(run_both, tree));
	reply->number = (uint64_t)trouble_status;
	tree_kill(tree);
	return false;
}

static void feed(void *context, struct pool *pool)
{
	(void)context;
	pool_add(pool, VIEW(""), 1);
}

static void deliver(void *failure, const struct message *job, const struct message *reply)
{
	(void)job;
	buf_add(failure, buf_view(&reply->bytes));
	trouble_status = (int)reply->number;
}

int main(int argc, char **argv)
{
	static struct buf failure;

	scripts = cli_parse(&program, argc, argv);
	if (!service.ready)
		cli_usage_error("--ready is required");
	pool_run(&(struct pool_plan){ .size = 1,
				      .grace_s = GRACE_S,
				      .shares_terminal = true,
				      .lends_streams = true,
				      .context = &failure,
				      .feed = feed,
				      .serve = serve,
				      .deliver = deliver });
	if (failure.len > 0)
		die("%s", buf_str(&failure));
	return cli_finish(EXIT_FINE);
}
