#include "cmd/log-to-tsv/watchdog.h"

#include <signal.h>
#include <sys/time.h>

#include "common/io/lines.h"

/* Ticks count CPU time, so a busy machine does not set the watchdog off. */
enum { TICK_MICROSECONDS = 500000, MOST_TICKS = 4 };

static const struct pattern *volatile searching;
static const struct input *volatile searched;
static volatile sig_atomic_t ticks;

/* Dying is safe here: only PCRE2's matching has been interrupted, and it holds no lock. */
static void on_tick(int signal_number)
{
	(void)signal_number;
	if (searching && ++ticks > MOST_TICKS)
		die_at_line(searched, "%s", pattern_trouble(searching, PCRE2_ERROR_MATCHLIMIT));
}

void watchdog_start(void)
{
	const struct timeval tick = { .tv_usec = TICK_MICROSECONDS };
	const struct sigaction action = { .sa_handler = on_tick, .sa_flags = SA_RESTART };

	if (sigaction(SIGVTALRM, &action, NULL) < 0 ||
	    setitimer(ITIMER_VIRTUAL, &(struct itimerval){ tick, tick }, NULL) < 0)
		die_errno("cannot start a timer");
}

int watched_search(struct pattern *pattern, const struct input *in, struct view line, size_t from)
{
	int found;

	ticks = 0;
	searched = in;
	searching = pattern;
	found = pattern_search(pattern, line, from, PCRE2_NOTEMPTY);
	searching = NULL;
	return found;
}
