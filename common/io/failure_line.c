#include "common/io/failure_line.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "common/base/signal_name.h"
#include "common/io/output.h"
#include "common/io/seal.h"

/* How long a dying program waits for room in a full pipe. */
enum { PATIENCE_S = 5 };

/* SIGPIPE is missing, as a closed pipe ends a program quietly. */
static const int fatal_signals[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP,   SIGABRT,
				     SIGBUS,  SIGFPE,  SIGUSR1, SIGSEGV, SIGUSR2,   SIGALRM,
				     SIGTERM, SIGXCPU, SIGSYS,  SIGPWR,  SIGVTALRM, SIGXFSZ };

static void (*emit)(const char *report);
static volatile sig_atomic_t stop_signal, fatal_signal;

/* One write, without allocation: this runs in signal handlers and when memory has run out. */
static bool write_line(int fd, const char *start, const char *text)
{
	char line[5000];
	char *end = mempcpy(stpcpy(line, start), text, strnlen(text, sizeof line - 16));

	*end++ = '\n';
	return write_all(fd, view_between(line, end));
}

/* A stream that ends in the line is finished, so that its reader gives the cause, not the cut. */
void failure_line_write(int fd, const char *report)
{
	if (fd >= 0 && !emit && !isatty(fd) && write_line(fd, FAILURE_MARK, report))
		seal_finish(fd);
}

static void tell_next_program(const char *report)
{
	struct output *out = &standard_output;

	if (out->fd < 0)
		return;
	out->buf.len = out->committed;
	if (emit && !out->started && out->committed == 0) {
		emit(report);
		output_commit(out);
	}
	output_flush(out);
	failure_line_write(out->fd, report);
	if (emit)
		seal_finish(out->fd);
}

static void describe_death(char report[static 128])
{
	stpcpy(stpcpy(stpcpy(report, program_name), ": died of SIG"), signal_name(fatal_signal));
}

static void tell_and_die(void)
{
	char report[128];

	describe_death(report);
	failure_line_write(standard_output.fd, report);
	raise(fatal_signal);
}

static void repeat_later(int number)
{
	timer_t timer;

	if (timer_create(CLOCK_MONOTONIC,
			 &(struct sigevent){ .sigev_notify = SIGEV_SIGNAL, .sigev_signo = number },
			 &timer) != 0 ||
	    timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_sec = PATIENCE_S }, NULL) !=
		    0)
		raise(number);
}

/*
 * The default action is back in place, so the signal's repetition ends any wait. A write that is
 * under way goes on first: a line feed in mid-row would make a whole row of half a one.
 */
static void report_signal(int number)
{
	int saved_errno = errno;
	char report[128];

	fatal_signal = number;
	repeat_later(number);
	describe_death(report);
	write_line(STDERR_FILENO, "", report);
	standard_output.after_write = tell_and_die;
	if (atomic_exchange(&standard_output.state, OUTPUT_DYING) == OUTPUT_IDLE)
		tell_and_die();
	errno = saved_errno;
}

static void note_signal(int number)
{
	stop_signal = number;
}

void failure_check_signal(void)
{
	if (stop_signal)
		die("stopped by SIG%s", signal_name(stop_signal));
}

void failure_install(void (*emit_failure)(const char *report))
{
	static char spare_stack[64 << 10]; /* for a stack overflow */

	emit = emit_failure;
	seal_begin(STDOUT_FILENO);
	fail_set_reporter(tell_next_program);
	sigaltstack(&(stack_t){ .ss_sp = spare_stack, .ss_size = sizeof spare_stack }, NULL);
	for (size_t i = 0; i < LENGTH_OF(fatal_signals); i++) {
		int number = fatal_signals[i];
		bool deferred = emit && (number == SIGINT || number == SIGTERM || number == SIGHUP);
		struct sigaction old,
			new = { .sa_flags = (int)SA_RESETHAND | SA_NODEFER | SA_ONSTACK };

		new.sa_handler = deferred ? note_signal : report_signal;
		if (sigaction(number, &new, &old) == 0 && old.sa_handler != SIG_DFL)
			sigaction(number, &old, NULL); /* nohup's choice, or a sanitizer's */
	}
}

void failure_leave_to_parent(void)
{
	fail_set_reporter(NULL);
	standard_output.buf.len = standard_output.committed = 0;
	for (size_t i = 0; i < LENGTH_OF(fatal_signals); i++) {
		struct sigaction now;

		sigaction(fatal_signals[i], NULL, &now);
		if (now.sa_handler == report_signal || now.sa_handler == note_signal)
			signal(fatal_signals[i], SIG_DFL);
	}
}
