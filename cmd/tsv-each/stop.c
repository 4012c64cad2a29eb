#include "cmd/tsv-each/stop.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/fail.h"
#include "common/proc/procfs.h"

enum { ROUND_MS = 20, GRACE_MS = 2000 };

static sigset_t held;

int stop_watch(void)
{
	const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };
	struct sigaction now;

	sigemptyset(&held);
	for (size_t i = 0; i < LENGTH_OF(stop_signals); i++)
		if (sigaction(stop_signals[i], NULL, &now) == 0 && now.sa_handler != SIG_IGN)
			sigaddset(&held, stop_signals[i]);
	sigprocmask(SIG_BLOCK, &held, NULL);

	int watch = signalfd(-1, &held, SFD_CLOEXEC);

	if (watch < 0)
		die_errno("cannot watch for signals");
	return watch;
}

void stop_unwatch(int watch)
{
	close(watch);
	sigprocmask(SIG_UNBLOCK, &held, NULL);
}

/* Scripts share our process group, so that they can use the terminal. That rules out killpg. */
static void signal_descendants(int number)
{
	task_list processes = list_descendants(0);

	for (size_t i = 0; i < processes.len; i++)
		kill(processes.at[i].id, number);
	free(processes.at);
}

/* Waits for our children to end, and gives them `number` in each round, unless it is 0. */
static void await_children(int number)
{
	for (int waited_ms = 0; waited_ms < GRACE_MS; waited_ms += ROUND_MS) {
		pid_t ended;

		while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
			continue;
		if (ended < 0)
			return;
		if (number != 0)
			signal_descendants(number);
		poll(NULL, 0, ROUND_MS);
	}
}

void stop_now(int watch)
{
	struct signalfd_siginfo event;

	if (read(watch, &event, sizeof event) < 0)
		die_errno("cannot watch for signals");

	int number = (int)event.ssi_signo;

	prctl(PR_SET_CHILD_SUBREAPER, 1); /* what outlives its shell becomes our child */
	signal_descendants(number);
	await_children(0);
	await_children(SIGKILL);
	stop_unwatch(watch);
	raise(number);
	die("stopped by SIG%s", sigabbrev_np(number));
}
