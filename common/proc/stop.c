#include "common/proc/stop.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/alloc.h"
#include "common/base/fail.h"
#include "common/base/signal_name.h"
#include "common/io/folder.h"

enum { LONGEST_ALARM_S = 1 << 30 };

static int lifeline = -1;
static unsigned alarm_s;
static volatile sig_atomic_t our_end = -1, caught;
static struct sigaction earlier[NSIG];

static void tell_supervisors(int number)
{
	int saved_errno = errno;
	char byte = (char)number;

	if (!caught) {
		caught = number;
		send(our_end, &byte, 1, MSG_NOSIGNAL);
		signal(SIGALRM, SIG_DFL);
		alarm(alarm_s);
	}
	errno = saved_errno;
}

static void catch_signal(int number)
{
	struct sigaction action = { .sa_handler = tell_supervisors, .sa_flags = SA_RESTART };

	sigfillset(&action.sa_mask);
	sigaction(number, &action, &earlier[number]);
}

int stop_watch(double patience_s)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		die_errno("cannot make a socket");
	our_end = ends[0];
	lifeline = ends[1];
	alarm_s = (unsigned)MIN(patience_s, LONGEST_ALARM_S);
	catch_signal(SIGINT);
	catch_signal(SIGTERM);
	catch_signal(SIGHUP);
	if (earlier[SIGHUP].sa_handler == SIG_IGN)
		signal(SIGHUP, SIG_IGN); /* under nohup(1) */
	return lifeline;
}

void stop_hang_up(void)
{
	if (our_end >= 0)
		close(our_end);
	our_end = -1;
}

int stop_signal(void)
{
	return caught;
}

int stop_lifeline(void)
{
	return lifeline;
}

void stop_die_if_signalled(void)
{
	int number = caught;

	if (!number)
		return;
	scratch_remove();
	/* A shell ends its own loop only if we really die of the signal. */
	sigaction(number, &earlier[number], NULL);
	raise(number);
	trouble_status = 128 + number;
	die("interrupted by SIG%s", signal_name(number));
}
