#include "common/proc/supervisor.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/io/failure_line.h"
#include "common/proc/capture.h"
#include "common/proc/process.h"
#include "common/proc/procfs.h"
#include "common/proc/stop.h"

#define SUPERVISOR_NAME "job-supervisor"

/* On a channel, the bytes that it counts follow. */
struct message_head {
	uint64_t number, line, len;
};

union file_room {
	struct cmsghdr aligned;
	char bytes[CMSG_SPACE(sizeof(int))];
};

/* Children that we had before the first supervisor. A shell leaves us some, as for <(command). */
static task_list elders;

static void adopt_orphans(void)
{
	static bool has_begun;
	siginfo_t child;

	if (has_begun)
		return;
	has_begun = true;
	if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0)
		elders = list_descendants(0);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* Jobs would inherit an ignored signal, so we block them instead. SIGALRM is for capture.c. */
static int become_supervisor(sigset_t signals)
{
	int child_events;

	stop_hang_up();
	failure_leave_to_parent();
	for (int number = 1; number < SIGRTMIN; number++)
		signal(number, SIG_DFL);
	sigdelset(&signals, SIGALRM);
	sigprocmask(SIG_SETMASK, &signals, NULL);
	/* KILL for every process of the program's name then spares those who must clean up. */
	prctl(PR_SET_NAME, SUPERVISOR_NAME);
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	child_events = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
	if (child_events < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
		die_errno("cannot supervise jobs");
	return child_events;
}

struct supervisor supervisor_fork(void)
{
	sigset_t every_signal, ours;
	int ends[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		die_errno("cannot start a supervisor");
	signal(SIGCHLD, SIG_DFL);
	adopt_orphans();
	sigfillset(&every_signal);
	sigprocmask(SIG_SETMASK, &every_signal, &ours);
	pid = fork();
	if (pid == 0) {
		close(ends[0]);
		return (struct supervisor){ 0, ends[1], become_supervisor(every_signal) };
	}
	sigprocmask(SIG_SETMASK, &ours, NULL);
	if (pid < 0)
		die_errno("cannot start a supervisor");
	close(ends[1]);
	return (struct supervisor){ pid, ends[0], CLOSED };
}

/*
 * Not just a new group: as a parent in the same session, we would keep the old group from being an
 * orphan. When our child ended, the kernel would then hang up on all of it if one member is
 * stopped.
 */
void supervisor_step_aside(void)
{
	setsid();
}

bool message_send(int channel, const struct message *message)
{
	struct message_head head = { message->number, message->line, message->bytes.len };
	struct iovec parts[] = { { &head, sizeof head }, { message->bytes.at, head.len } };
	struct msghdr letter = { .msg_iov = parts, .msg_iovlen = LENGTH_OF(parts) };
	union file_room room = { 0 };
	ssize_t count;

	if (message->file != CLOSED) {
		room.aligned = (struct cmsghdr){ .cmsg_len = CMSG_LEN(sizeof(int)),
						 .cmsg_level = SOL_SOCKET,
						 .cmsg_type = SCM_RIGHTS };
		memcpy(CMSG_DATA(&room.aligned), &message->file, sizeof(int));
		letter.msg_control = &room;
		letter.msg_controllen = sizeof room;
	}
	count = sendmsg(channel, &letter, MSG_NOSIGNAL);
	for (size_t done = 0; count > 0;) {
		done += (size_t)count;

		struct view rest = view_after(buf_view(&message->bytes), done - sizeof head);

		if (rest.len == 0)
			return true;
		count = send(channel, rest.at, rest.len, MSG_NOSIGNAL);
	}
	return false;
}

bool message_receive(int channel, struct message *message)
{
	struct message_head head;
	union file_room room;
	struct msghdr letter = { .msg_iov = &(struct iovec){ &head, sizeof head },
				 .msg_iovlen = 1,
				 .msg_control = &room,
				 .msg_controllen = sizeof room };
	struct buf *bytes = &message->bytes;
	ssize_t count = recvmsg(channel, &letter, MSG_CMSG_CLOEXEC);

	*message = (struct message){ .file = CLOSED };
	if (count != sizeof head)
		return false;
	if (letter.msg_flags & MSG_CTRUNC)
		die("too many open files");
	if (letter.msg_controllen > 0)
		memcpy(&message->file, CMSG_DATA(&room.aligned), sizeof(int));
	message->number = head.number;
	message->line = head.line;
	while (count > 0 && bytes->len < head.len) {
		size_t missing = head.len - bytes->len;

		count = read(channel, buf_room(bytes, missing), missing);
		bytes->len += (size_t)MAX(count, 0);
	}
	return count > 0;
}

void message_free(struct message *message)
{
	buf_free(&message->bytes);
	close_once(&message->file);
}

static bool is_orphan(const struct task *process)
{
	for (size_t i = 0; i < elders.len; i++)
		if (elders.at[i].id == process->id)
			return false;
	return process->parent == getpid() && strcmp(process->name, SUPERVISOR_NAME) != 0;
}

/* The children of each that is killed are orphans in the next round. */
void supervisor_wait(pid_t pid)
{
	for (bool has_orphans = process_wait(pid) != 0; has_orphans;) {
		task_list processes = list_descendants(0);

		has_orphans = false;
		for (size_t i = 0; i < processes.len; i++) {
			if (!is_orphan(&processes.at[i]) || kill(processes.at[i].id, SIGKILL) != 0)
				continue;
			process_wait(processes.at[i].id);
			has_orphans = true;
		}
		free(processes.at);
	}
}
