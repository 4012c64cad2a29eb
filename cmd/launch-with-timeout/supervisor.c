#include "cmd/launch-with-timeout/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/lifeline.h"
#include "cmd/launch-with-timeout/options.h"
#include "cmd/launch-with-timeout/progress.h"
#include "common/io/failure.h"
#include "common/proc/procfs.h"

/* On the channel, each of these is followed by the bytes that it counts. */
struct request_head {
	struct job_place place;
	size_t row_len;
};

struct report_head {
	enum status status;
	int exit_status;
	size_t row_len, description_len;
};

/* The supervisor's side. */
struct post {
	const struct header *header;
	int channel, lifeline, child_events;
	struct job_place place;
	struct buf row;
	struct job job;
	struct run run;
};

/* Sends the message and frees it. */
static bool send_message(int channel, struct buf *message)
{
	struct view rest = buf_view(message);
	ssize_t count = 0;

	while (rest.len > 0 && (count >= 0 || errno == EINTR)) {
		count = send(channel, rest.at, rest.len, MSG_NOSIGNAL);
		rest = view_after(rest, (size_t)MAX(count, 0));
	}
	buf_free(message);
	return rest.len == 0;
}

static bool receive(int channel, void *to, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t count = read(channel, (char *)to + done, len - done);

		if (count == 0 || (count < 0 && errno != EINTR))
			return false;
		done += (size_t)MAX(count, 0);
	}
	return true;
}

static bool receive_text(int channel, struct buf *to, size_t len)
{
	to->len = 0;
	if (!receive(channel, buf_room(to, len), len))
		return false;
	to->len = len;
	return true;
}

bool supervisor_send(const struct supervisor *supervisor, struct job_place place, struct view row)
{
	struct request_head head = { place, row.len };
	struct buf message = { 0 };

	buf_add(&message, KEY_OF(head));
	buf_add(&message, row);
	return send_message(supervisor->channel, &message);
}

bool supervisor_receive(const struct supervisor *supervisor, struct report *report)
{
	struct report_head head;

	if (!receive(supervisor->channel, &head, sizeof head))
		return false;
	report->status = head.status;
	report->exit_status = head.exit_status;
	return receive_text(supervisor->channel, &report->row, head.row_len) &&
	       receive_text(supervisor->channel, &report->description, head.description_len);
}

static bool send_report(const struct post *post, const char *trouble)
{
	struct outcome outcome = outcome_of(&post->run, trouble);
	struct report_head head = { .status = outcome.status, .exit_status = outcome.exit_status };
	bool is_news = !options.lone_command || outcome.message.len > 0;
	struct buf message = { 0 };

	buf_add(&message, KEY_OF(head));
	outcome_write_row(&message, &post->run, &outcome);
	head.row_len = message.len - sizeof head;
	if (is_news && !options.quiet)
		progress_describe(&message, &post->run, &outcome);
	head.description_len = message.len - sizeof head - head.row_len;
	memcpy(message.at, &head, sizeof head);
	buf_free(&outcome.message);
	return send_message(post->channel, &message);
}

static void read_job(void *context)
{
	struct post *post = context;

	job_read(&post->job, post->header, buf_view(&post->row));
	job_interpret(&post->job);
	if (!post->job.skip && !post->job.settings[JOB_COMMAND])
		die("the command is empty");
}

static void run_read_job(void *context)
{
	run_job(context);
}

/* Returns whether to take another job. Survivors would be taken for processes of the next one. */
static bool serve_job(struct post *post)
{
	struct buf bad_row = { 0 };
	const char *trouble;
	bool go_on;

	post->job = (struct job){ .number = post->place.number };
	run_init(&post->run, &post->job, post->child_events, post->lifeline);
	trouble = attempt(read_job, post);
	if (trouble) {
		buf_printf(&bad_row, "stdin:%" PRIu64 ": %s", post->place.line, trouble);
		trouble = buf_str(&bad_row);
	} else if (!post->job.skip) {
		trouble = attempt(run_read_job, &post->run);
		run_kill_all(&post->run);
	}
	go_on = send_report(post, trouble) && !post->run.tree.has_survivors;
	run_free(&post->run);
	job_free(&post->job);
	buf_free(&bad_row);
	return go_on && !options.lone_command;
}

/* Jobs would inherit an ignored signal, so we block them instead. SIGALRM is for capture.c. */
static int take_over_signals(void)
{
	sigset_t signals;

	failure_leave_to_parent();
	for (int number = 1; number < SIGRTMIN; number++)
		signal(number, SIG_DFL);
	sigfillset(&signals);
	sigdelset(&signals, SIGALRM);
	sigprocmask(SIG_SETMASK, &signals, NULL);
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	return signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

static void let_go_of_streams(void)
{
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);

	if (nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(nothing, STDOUT_FILENO) < 0)
		die_errno("/dev/null");
	close(nothing);
}

/*
 * setsid would do both, but the scheduler treats a new session as a group apart: it starts later
 * on a busy machine, and escapes nice(1).
 */
static void leave_group_and_terminal(void)
{
	int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	setpgid(0, 0);
	if (terminal >= 0) {
		ioctl(terminal, TIOCNOTTY);
		close(terminal);
	}
}

static _Noreturn void supervise(struct post post)
{
	struct request_head head;

	leave_group_and_terminal();
	lifeline_hang_up();
	/* `killall -9 launch-with-timeout` then spares those who must clean up. */
	prctl(PR_SET_NAME, "job-supervisor");
	post.child_events = take_over_signals();
	if (post.child_events < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
		die_errno("cannot supervise jobs");
	if (!options.lends_streams)
		let_go_of_streams();
	while (receive(post.channel, &head, sizeof head) &&
	       receive_text(post.channel, &post.row, head.row_len)) {
		post.place = head.place;
		if (!serve_job(&post))
			break;
	}
	_exit(EXIT_FINE);
}

struct supervisor *supervisors_start(size_t count, const struct header *header, int lifeline)
{
	struct supervisor *all = allocate(count, sizeof *all);
	sigset_t every_signal, ours;

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	signal(SIGCHLD, SIG_DFL);
	sigfillset(&every_signal);
	sigprocmask(SIG_SETMASK, &every_signal, &ours);
	for (size_t i = 0; i < count; i++) {
		int ends[2];

		if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
			die_errno("cannot start %zu jobs at a time", count);
		all[i] = (struct supervisor){ fork(), ends[0] };
		if (all[i].pid < 0)
			die_errno("cannot start %zu jobs at a time", count);
		if (all[i].pid == 0) {
			for (size_t earlier = 0; earlier <= i; earlier++)
				close(all[earlier].channel);
			supervise((struct post){
				.header = header, .channel = ends[1], .lifeline = lifeline });
		}
		close(ends[1]);
	}
	sigprocmask(SIG_SETMASK, &ours, NULL);
	return all;
}

/*
 * The processes of a supervisor that was killed have become ours. Children in our group or our
 * parent's are not among them: a shell leaves us those, for <(command) and the like.
 */
static void kill_orphans(void)
{
	enum { MOST_ROUNDS = 100, ROUND_US = 20000 };
	size_t killed = 1;

	for (int round = 0; killed > 0 && round < MOST_ROUNDS; round++) {
		task_list processes = list_descendants(0);

		killed = 0;
		for (size_t i = 0; i < processes.len; i++)
			if (processes.at[i].group != getpgrp() &&
			    processes.at[i].group != getpgid(getppid()))
				killed += kill(processes.at[i].id, SIGKILL) == 0;
		free(processes.at);
		usleep(ROUND_US);
		while (waitpid(-1, NULL, WNOHANG) > 0)
			continue;
	}
}

void supervisors_stop(const struct supervisor *supervisors, size_t count)
{
	bool all_well = true;

	for (size_t i = 0; i < count; i++)
		close(supervisors[i].channel);
	for (size_t i = 0; i < count; i++)
		all_well &= process_wait(supervisors[i].pid) == 0;
	if (!all_well)
		kill_orphans();
}
