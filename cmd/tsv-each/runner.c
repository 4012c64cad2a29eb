#include "cmd/tsv-each/runner.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cmd/tsv-each/environment.h"
#include "cmd/tsv-each/stop.h"

/* Rows that have ended wait here behind a slow one. Each holds a descriptor, of about 1,000. */
enum { QUEUE_SIZE = 2 * MAX_PARALLEL };

static struct {
	char *script;
	const struct tsv_reader *in;
	struct join *join;
	struct environment environment;
	int child_ended, told_to_stop; /* signalfds */
	size_t parallel, running;
	size_t oldest, queued;
	struct run queue[QUEUE_SIZE];
} runner;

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

void runner_start(char *script, const struct tsv_reader *in, size_t parallel, struct join *join)
{
	runner.script = script;
	runner.in = in;
	runner.join = join;
	runner.environment = environment_for(script, &in->header);
	runner.child_ended = watch_children();
	runner.told_to_stop = stop_watch();
	runner.parallel = parallel;
}

static struct run *queued_run(size_t place)
{
	return &runner.queue[(runner.oldest + place) % QUEUE_SIZE];
}

static void reap_scripts(void)
{
	struct signalfd_siginfo signal_info;

	if (read(runner.child_ended, &signal_info, sizeof signal_info) < 0)
		die_errno("cannot watch for scripts to end");
	for (size_t i = 0; i < runner.queued; i++)
		runner.running -= run_reap(queued_run(i));
}

/*
 * Waits until a script writes or ends, and deals with that, or until `input`, which may be CLOSED,
 * can be read. Returns whether it can.
 */
static bool serve_scripts(int input)
{
	enum { STOP, CHILD, INPUT, FIRST_PIPE };
	struct pollfd watched[FIRST_PIPE + 2 * QUEUE_SIZE] = {
		[STOP] = { runner.told_to_stop, POLLIN, 0 },
		[CHILD] = { runner.child_ended, POLLIN, 0 },
		[INPUT] = { input, POLLIN, 0 },
	};
	struct pollfd *pipes = watched + FIRST_PIPE;

	for (size_t i = 0; i < runner.queued; i++) {
		pipes[2 * i] = (struct pollfd){ queued_run(i)->out_pipe, POLLIN, 0 };
		pipes[2 * i + 1] = (struct pollfd){ queued_run(i)->err_pipe, POLLIN, 0 };
	}
	if (TEMP_FAILURE_RETRY(poll(watched, FIRST_PIPE + 2 * runner.queued, -1)) < 0)
		die_errno("cannot wait for the scripts");

	if (watched[STOP].revents)
		stop_now(runner.told_to_stop);
	for (size_t i = 0; i < runner.queued; i++) {
		if (pipes[2 * i].revents)
			run_read_out(queued_run(i));
		if (pipes[2 * i + 1].revents)
			run_read_err(queued_run(i));
	}
	if (watched[CHILD].revents)
		reap_scripts();
	return watched[INPUT].revents != 0;
}

void runner_await(int input)
{
	while (!serve_scripts(input))
		continue;
}

static void hand_on_ended(void)
{
	while (runner.queued > 0 && queued_run(0)->pid == 0) {
		struct run *run = queued_run(0);

		join_add(runner.join, run);
		run_free(run);
		runner.oldest++;
		runner.queued--;
	}
}

static void wait_until_below(size_t running, size_t queued)
{
	hand_on_ended();
	while (runner.running >= running || runner.queued >= queued) {
		serve_scripts(CLOSED);
		hand_on_ended();
	}
}

void runner_add_row(enum status status, bool run_script)
{
	struct run *run = queued_run(runner.queued++);

	*run = run_of_row(runner.in, status);
	if (run_script && environment_set_row(&runner.environment, runner.in, &run->trouble))
		run_start(run, runner.script, runner.environment.variables.at);
	runner.running += run->pid != 0;
	wait_until_below(runner.parallel, QUEUE_SIZE);
}

void runner_finish(void)
{
	wait_until_below(1, 1);
	close(runner.child_ended);
	stop_unwatch(runner.told_to_stop);
	environment_free(&runner.environment);
}
