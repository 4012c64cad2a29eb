#include "cmd/launch-with-timeout/lifeline.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/options.h"
#include "common/base/alloc.h"

/* Beyond --kill-after, how long a launcher that was told to stop may take over its last rows. */
enum { LAST_ROWS_S = 5, LONGEST_ALARM_S = 1 << 30 };

static unsigned patience_s;
static volatile sig_atomic_t launcher_end, caught;
static struct sigaction earlier[NSIG];

static void tell_supervisors(int number)
{
	int saved_errno = errno;
	char byte = (char)number;

	if (!caught) {
		caught = number;
		send(launcher_end, &byte, 1, MSG_NOSIGNAL);
		signal(SIGALRM, SIG_DFL);
		alarm(patience_s);
	}
	errno = saved_errno;
}

static void catch_signal(int number)
{
	struct sigaction action = { .sa_handler = tell_supervisors, .sa_flags = SA_RESTART };

	sigfillset(&action.sa_mask);
	sigaction(number, &action, &earlier[number]);
}

int lifeline_open(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		die_errno("cannot make a socket");
	launcher_end = ends[0];
	patience_s = (unsigned)MIN(options.kill_after, LONGEST_ALARM_S) + LAST_ROWS_S;
	catch_signal(SIGINT);
	catch_signal(SIGTERM);
	catch_signal(SIGHUP);
	if (earlier[SIGHUP].sa_handler == SIG_IGN)
		signal(SIGHUP, SIG_IGN); /* under nohup(1) */
	return ends[1];
}

void lifeline_hang_up(void)
{
	close(launcher_end);
	launcher_end = -1;
}

int lifeline_signal(int lifeline)
{
	unsigned char number;

	return recv(lifeline, &number, 1, MSG_PEEK | MSG_DONTWAIT) == 1 ? number : 0;
}

void lifeline_die_if_signalled(void)
{
	int number = caught;

	if (!number)
		return;
	/* A shell ends its own loop only if we really die of the signal. */
	sigaction(number, &earlier[number], NULL);
	raise(number);
	trouble_status = 128 + number;
	die("interrupted by SIG%s", sigabbrev_np(number));
}
