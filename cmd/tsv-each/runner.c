#include "cmd/tsv-each/runner.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cmd/tsv-each/environment.h"

/* Rows that have ended wait here behind a slow one. Each holds a descriptor, of about 1,000. */
enum { QUEUE_SIZE = 2 * MAX_PARALLEL };

struct runner {
	char *script;
	const struct tsv_reader *in;
	struct join *join;
	struct environment environment;
	int child_ended; /* a signalfd */
	size_t parallel, running;
	size_t oldest, queued;
	struct run queue[QUEUE_SIZE];
};

static int watch_children(void)
{
	sigset_t signals;

	signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, exit statuses would be lost */
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);

	int fd = signalfd(-1, &signals, SFD_CLOEXEC);

	if (fd < 0)
		die_errno("cannot watch for scripts to end");
	return fd;
}

struct runner *runner_start(char *script, const struct tsv_reader *in, size_t parallel,
			    struct join *join)
{
	struct runner *runner = allocate(1, sizeof *runner);

	runner->script = script;
	runner->in = in;
	runner->join = join;
	runner->environment = environment_for(script, &in->header);
	runner->child_ended = watch_children();
	runner->parallel = parallel;
	return runner;
}

static struct run *queued_run(struct runner *runner, size_t place)
{
	return &runner->queue[(runner->oldest + place) % QUEUE_SIZE];
}

static void reap_scripts(struct runner *runner)
{
	struct signalfd_siginfo signal_info;

	if (read(runner->child_ended, &signal_info, sizeof signal_info) < 0)
		die_errno("cannot watch for scripts to end");
	for (size_t i = 0; i < runner->queued; i++)
		runner->running -= run_reap(queued_run(runner, i));
}

/* Waits until a script writes or ends, and deals with that. */
static void serve_scripts(struct runner *runner)
{
	struct pollfd watched[2 * QUEUE_SIZE + 1];
	size_t pipes = 0;

	for (size_t i = 0; i < runner->queued; i++) {
		watched[pipes++] = (struct pollfd){ queued_run(runner, i)->out_pipe, POLLIN, 0 };
		watched[pipes++] = (struct pollfd){ queued_run(runner, i)->err_pipe, POLLIN, 0 };
	}
	watched[pipes] = (struct pollfd){ runner->child_ended, POLLIN, 0 };
	if (TEMP_FAILURE_RETRY(poll(watched, pipes + 1, -1)) < 0)
		die_errno("cannot wait for the scripts");

	for (size_t i = 0; i < runner->queued; i++) {
		if (watched[2 * i].revents)
			run_read_out(queued_run(runner, i));
		if (watched[2 * i + 1].revents)
			run_read_err(queued_run(runner, i));
	}
	if (watched[pipes].revents)
		reap_scripts(runner);
}

static void hand_on_ended(struct runner *runner)
{
	while (runner->queued > 0 && queued_run(runner, 0)->pid == 0) {
		struct run *run = queued_run(runner, 0);

		join_add(runner->join, run);
		run_free(run);
		runner->oldest++;
		runner->queued--;
	}
}

static void wait_until_below(struct runner *runner, size_t running, size_t queued)
{
	hand_on_ended(runner);
	while (runner->running >= running || runner->queued >= queued) {
		serve_scripts(runner);
		hand_on_ended(runner);
	}
}

void runner_add_row(struct runner *runner, enum status status, bool run_script)
{
	struct run *run = queued_run(runner, runner->queued++);

	*run = run_of_row(runner->in, status);
	if (run_script && environment_set_row(&runner->environment, runner->in, &run->trouble))
		run_start(run, runner->script, runner->environment.variables.at);
	runner->running += run->pid != 0;
	wait_until_below(runner, runner->parallel, QUEUE_SIZE);
}

void runner_finish(struct runner *runner)
{
	wait_until_below(runner, 1, 1);
	close(runner->child_ended);
	environment_free(&runner->environment);
	free(runner);
}
