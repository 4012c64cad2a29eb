#include "common/proc/tree.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/number.h"
#include "common/proc/procfs.h"

/* The kernel may take seconds to free a very large process. */
#define LONGEST_DEATH_S 30.0
#define LAST_OUTPUT_S 1.0
#define KILL_ROUND_S 0.05
#define GATHERING_S 0.0002

struct tree tree_new(int child_events, int lifeline)
{
	return (struct tree){ .child_events = child_events,
			      .lifeline = lifeline,
			      .out = capture_new("stdout"),
			      .err = capture_new("stderr"),
			      .recorder_control = CLOSED,
			      .first_thread = { .run_s = NAN, .queue_s = NAN } };
}

void tree_free(struct tree *tree)
{
	capture_free(&tree->out);
	capture_free(&tree->err);
	close_once(&tree->recorder_control);
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/*
 * The service may end only as we tell it to. A shell that waits for it ends at our signal, so it is
 * also we who see the crash of what that shell had started.
 */
static bool is_failure_of_service(const struct tree *tree, pid_t pid, int status)
{
	int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;

	if (pid == tree->service)
		return !tree->sent_signals || (number && !(tree->sent_signals >> (number - 1) & 1));
	return pid != tree->leader && tree->sent_signals &&
	       (number == SIGSEGV || number == SIGABRT || number == SIGBUS || number == SIGILL ||
		number == SIGFPE || number == SIGTRAP);
}

static void account(struct tree *tree, pid_t pid, int status, const struct rusage *usage)
{
	if (pid == tree->recorder) {
		tree->recorder = 0;
		tree->recorder_status = status;
		return;
	}
	if (pid == tree->leader && !tree->leader_ended) {
		tree->leader_ended = true;
		tree->wait_status = status;
	}
	if (tree->service && !tree->service_failed && is_failure_of_service(tree, pid, status)) {
		tree->service_failed = true;
		tree->service_status = status;
	}
	tree->user_s += seconds_of(usage->ru_utime);
	tree->sys_s += seconds_of(usage->ru_stime);
	tree->minor_faults += (uint64_t)usage->ru_minflt;
	tree->major_faults += (uint64_t)usage->ru_majflt;
	tree->switches += (uint64_t)(usage->ru_nvcsw + usage->ru_nivcsw);
	tree->max_rss_bytes = MAX(tree->max_rss_bytes, usage->ru_maxrss * 1024);
}

/* This is gone once the leader has been reaped. */
static void time_first_thread(struct tree *tree)
{
	struct buf text = { 0 };
	struct view rest = read_proc(&text, tree->leader, "schedstat");
	uint64_t run_ns, queue_ns;

	if (parse_uint(view_word(&rest), &run_ns) && parse_uint(view_word(&rest), &queue_ns)) {
		tree->first_thread.run_s = (double)run_ns / 1e9;
		tree->first_thread.queue_s = (double)queue_ns / 1e9;
	}
	buf_free(&text);
}

/* Returns whether we still have any child. */
static bool reap(struct tree *tree)
{
	struct signalfd_siginfo event;
	struct rusage usage;
	siginfo_t child;
	int status;

	if (read(tree->child_events, &event, sizeof event) < 0 && errno != EAGAIN)
		warning("cannot read SIGCHLD: %s", strerror(errno));
	while (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0) {
		if (child.si_pid == 0)
			return true;
		if (child.si_pid == tree->leader && !tree->leader_ended) {
			tree->ended = now();
			if (tree->first_thread.is_wanted)
				time_first_thread(tree);
		}
		wait4(child.si_pid, &status, __WALL, &usage);
		account(tree, child.si_pid, status, &usage);
	}
	return false;
}

static bool has_processes(struct tree *tree)
{
	task_list processes;

	if (!reap(tree))
		return false;
	if (!tree->recorder)
		return true;
	processes = list_descendants(tree->recorder);
	free(processes.at);
	return processes.len > 0;
}

/* The byte stays where it is, for the other supervisors. */
static void hear_lifeline(struct tree *tree, short events)
{
	unsigned char number;

	if (events & POLLHUP) {
		tree->stop_signal = SIGKILL;
		tree->lifeline = CLOSED;
	} else if (recv(tree->lifeline, &number, 1, MSG_PEEK | MSG_DONTWAIT) == 1) {
		tree->stop_signal = number;
	}
}

/* Returns whether `fd`, which may be CLOSED, can be read. */
static bool step(struct tree *tree, int fd, double deadline)
{
	enum { CHILD, LIFELINE, OUT, ERR, ASIDE, OTHER, EVENT_COUNT };
	struct pollfd events[EVENT_COUNT] = {
		[CHILD] = { .fd = tree->child_events, .events = POLLIN },
		[LIFELINE] = { .fd = tree->lifeline, .events = tree->stop_signal ? 0 : POLLIN },
		[OUT] = capture_event(&tree->out),
		[ERR] = capture_event(&tree->err),
		[ASIDE] = { .fd = tree->aside.serve ? tree->aside.fd : CLOSED, .events = POLLIN },
		[OTHER] = { .fd = fd, .events = POLLIN },
	};

	/* Waking us for each of its writes would cost a job more than the writes themselves. */
	if (tree->out.has_slack || tree->err.has_slack)
		poll_until(events, OUT, now() + GATHERING_S);
	tree->out.has_slack = tree->err.has_slack = false;
	if (poll_until(events, EVENT_COUNT, deadline) < 0 && errno != EINTR)
		die_errno("cannot wait for the job");
	if (events[CHILD].revents)
		reap(tree);
	if (events[LIFELINE].revents)
		hear_lifeline(tree, events[LIFELINE].revents);
	if (events[OUT].revents)
		capture_serve(&tree->out);
	if (events[ERR].revents)
		capture_serve(&tree->err);
	if (events[ASIDE].revents && tree->aside.serve)
		tree->aside.serve(tree->aside.context, tree->aside.fd);
	return events[OTHER].revents != 0;
}

bool tree_step(struct tree *tree, double deadline)
{
	step(tree, CLOSED, deadline);
	return now() < deadline;
}

bool tree_await(struct tree *tree, int fd, double deadline)
{
	while (!tree->stop_signal && now() < deadline)
		if (step(tree, fd, deadline))
			return true;
	return false;
}

enum ending tree_await_leader(struct tree *tree, double timeout)
{
	double deadline = timeout > 0 ? tree->started + timeout : INFINITY;

	while (!tree->leader_ended && !tree->service_failed) {
		if (tree->stop_signal)
			return INTERRUPTED;
		if (!tree_step(tree, deadline) && !tree->leader_ended)
			return TIMED_OUT;
	}
	return ENDED_BY_ITSELF;
}

struct cpu_time tree_cpu_time(const struct tree *tree)
{
	struct cpu_time sum = { tree->user_s, tree->sys_s };
	task_list processes = list_descendants(tree->recorder);
	double ticks_per_s = (double)sysconf(_SC_CLK_TCK);

	for (size_t i = 0; i < processes.len; i++) {
		sum.user_s += (double)processes.at[i].user_ticks / ticks_per_s;
		sum.sys_s += (double)processes.at[i].sys_ticks / ticks_per_s;
	}
	free(processes.at);
	return sum;
}

bool tree_await_end(struct tree *tree, double deadline)
{
	while (has_processes(tree))
		if (tree->stop_signal == SIGKILL || !tree_step(tree, deadline))
			return false;
	return true;
}

/* A shell that has yet to die could still reap a service that crashes, and take the news along. */
static void let_die(const struct task *process, int signal_number)
{
	double deadline = now() + GRACE_S;
	struct task task = *process;

	if ((task.caught_signals | task.ignored_signals) >> (signal_number - 1) & 1)
		return;
	while (read_task(process->id, &task) && task.state != 'Z' && now() < deadline)
		poll_until(NULL, 0, now() + GATHERING_S);
}

static bool is_parent(const task_list *processes, pid_t pid)
{
	for (size_t i = 0; i < processes->len; i++)
		if (processes->at[i].parent == pid)
			return true;
	return false;
}

/* It also wakes the stopped ones. Returns how many were alive. */
static size_t signal_all(struct tree *tree, int signal_number)
{
	task_list processes = list_descendants(tree->recorder);
	/*
	 * A signal to the group also reaches what forks as we look. Its id is surely ours only
	 * until the leader is reaped, but without /proc there is no other way.
	 */
	pid_t group = tree->leader_ended && processes.len > 0 ? 0 : tree->leader;
	size_t alive = 0;

	if (signal_number > 0)
		tree->sent_signals |= UINT64_C(1) << (signal_number - 1);
	if (group && kill(-group, signal_number) != 0 && !tree->leader_ended)
		kill(tree->leader, signal_number); /* it leads no group */
	FOR_EACH (process, processes) {
		if (process->group != group && process->id != group)
			kill(process->id, signal_number);
		if (process->state == 'T')
			kill(process->id, SIGCONT);
		if (tree->service && signal_number == SIGTERM && is_parent(&processes, process->id))
			let_die(process, signal_number);
		alive += process->state != 'Z';
	}
	free(processes.at);
	return alive;
}

void tree_kill(struct tree *tree)
{
	double deadline = now() + LONGEST_DEATH_S;
	struct pollfd child = { .fd = tree->child_events, .events = POLLIN };

	while (!tree->has_survivors && has_processes(tree)) {
		tree->has_survivors = now() > deadline;
		signal_all(tree, SIGKILL);
		poll_until(&child, 1, now() + KILL_ROUND_S);
	}
}

size_t tree_stop(struct tree *tree, int signal_number, double grace_s)
{
	size_t alive = has_processes(tree) ? signal_all(tree, signal_number) : 0;

	if (!tree_await_end(tree, now() + grace_s))
		tree_kill(tree);
	return alive;
}

static bool has_work(const struct capture *capture)
{
	struct pollfd event = capture_event(capture);

	return event.events == POLLOUT || (event.fd != CLOSED && poll(&event, 1, 0) > 0);
}

static uint64_t bytes_read(const struct tree *tree)
{
	return tree->out.excerpt.total + tree->err.excerpt.total;
}

void tree_drain(struct tree *tree, bool patient)
{
	/* The job may have handed a pipe to an outside process, which goes on writing. */
	const uint64_t more_than_pipes_hold = bytes_read(tree) + 4 * LARGE_PIPE;
	double deadline = INFINITY;

	while ((has_work(&tree->out) || has_work(&tree->err)) &&
	       bytes_read(tree) < more_than_pipes_hold) {
		if (!patient || tree->stop_signal)
			deadline = MIN(deadline, now() + LAST_OUTPUT_S);
		if (!tree_step(tree, deadline))
			break;
	}
}
