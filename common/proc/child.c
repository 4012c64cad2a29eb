#include "common/proc/child.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/proc/script.h"
#include "common/proc/stop.h"
#include "common/proc/supervisor.h"
#include "common/proc/tree.h"

static void send_number(int channel, int number)
{
	send(channel, &number, sizeof number, MSG_NOSIGNAL);
}

static bool receive_number(int channel, int *number)
{
	ssize_t count;

	while ((count = recv(channel, number, sizeof *number, MSG_WAITALL)) < 0 && errno == EINTR)
		continue;
	return count == sizeof *number;
}

/* A copy that stayed here would keep the parent's pipes, and other children's channels, open. */
static void close_all_but(int one, int other)
{
	enum { USUAL_LIMIT = 1024 };

	for (int fd = 0; fd < MAX(MAX(one, other) + 1, USUAL_LIMIT); fd++)
		if (fd != one && fd != other)
			close(fd);
}

/* The channel is its lifeline. It sends the pid or -errno, and later the wait status. */
static _Noreturn void supervise(struct supervisor self, char *const argv[], char *const env[],
				struct process_streams streams)
{
	struct tree tree = tree_new(self.child_events, self.channel);

	tree.leader = process_start(argv, env, streams);
	send_number(self.channel, tree.leader < 0 ? -errno : tree.leader);
	if (tree.leader < 0)
		_exit(EXIT_FINE);
	supervisor_step_aside();
	close_all_but(self.channel, self.child_events);
	if (tree_await_leader(&tree, 0) == INTERRUPTED)
		tree_stop(&tree, tree.stop_signal, GRACE_S);
	send_number(self.channel, tree.leader_ended ? tree.wait_status : SIGKILL);
	while (!tree.stop_signal)
		tree_step(&tree, INFINITY);
	tree_stop(&tree, tree.stop_signal, GRACE_S);
	_exit(EXIT_FINE);
}

bool child_start(struct child *child, char *const argv[], char *const env[],
		 struct process_streams streams)
{
	struct supervisor supervisor = supervisor_fork();

	if (supervisor.pid == 0)
		supervise(supervisor, argv, env, streams);
	*child = (struct child){ -ECHILD, supervisor.channel, supervisor.pid };
	if (receive_number(child->fd, &child->pid) && child->pid > 0)
		return true;
	close(child->fd);
	process_wait(child->supervisor);
	errno = -child->pid;
	return false;
}

void child_start_script(struct child *child, const char *script, struct process_streams streams)
{
	char **argv = script_argv(script, (struct script_rules){ 0 });

	if (!child_start(child, argv, NULL, streams))
		die_errno("cannot run %s", argv[0]);
	free(argv);
}

enum ending child_await(const struct child *child, double deadline)
{
	struct pollfd events[] = { { child->fd, POLLIN, 0 }, { stop_lifeline(), POLLIN, 0 } };

	do
		poll_until(events, LENGTH_OF(events), deadline);
	while (!stop_signal() && !events[0].revents && now() < deadline);
	return stop_signal() ? INTERRUPTED : events[0].revents ? ENDED_BY_ITSELF : TIMED_OUT;
}

int child_finish(struct child *child, int signal_number)
{
	char byte = (char)(signal_number ? signal_number : SIGTERM);
	int wait_status = SIGKILL; /* if its supervisor cannot tell */

	send(child->fd, &byte, 1, MSG_NOSIGNAL);
	receive_number(child->fd, &wait_status);
	supervisor_wait(child->supervisor);
	close(child->fd);
	return wait_status;
}
