/* See sock_diag(7). */
#include "cmd/perfpipe-diagnose/connections.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/inet_diag.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/buf.h"
#include "common/base/intern.h"

enum { ESTABLISHED = 1, LISTENING = 10 };

struct search {
	struct intern sockets, ports; /* the process's, by inode; and those on which it listens */
	double seconds;
	struct unanswered found;
};

static void list_sockets(struct search *self, pid_t process)
{
	glob_t files;
	struct stat file;

	glob(text_printf("/proc/%d/fd/*", process), GLOB_NOSORT, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++)
		if (stat(files.gl_pathv[i], &file) == 0 && S_ISSOCK(file.st_mode))
			intern_add(&self->sockets, KEY_OF((uint32_t){ (uint32_t)file.st_ino }));
	globfree(&files);
}

/* Only root may enter a container's network. A socket stays in the network where it was made. */
static int open_in_network_of(pid_t process)
{
	int ours = open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC);
	int theirs = open(text_printf("/proc/%d/ns/net", process), O_RDONLY | O_CLOEXEC);
	bool has_moved = setns(theirs, CLONE_NEWNET) == 0;
	int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);

	if (has_moved)
		setns(ours, CLONE_NEWNET);
	close(ours);
	close(theirs);
	return fd;
}

static void read_socket(struct search *self, struct nlmsghdr *head)
{
	struct inet_diag_msg *socket = NLMSG_DATA(head);
	size_t size = NLMSG_PAYLOAD(head, sizeof *socket);
	struct tcp_info info = { 0 };

	if (intern_find(&self->sockets, KEY_OF(socket->idiag_inode)) == NOT_FOUND)
		return;
	if (socket->idiag_state == LISTENING) {
		intern_add(&self->ports, KEY_OF(socket->id.idiag_sport));
		return;
	}
	for (struct rtattr *at = (void *)(socket + 1); RTA_OK(at, size); at = RTA_NEXT(at, size))
		if (at->rta_type == INET_DIAG_INFO)
			memcpy(&info, RTA_DATA(at), MIN(RTA_PAYLOAD(at), sizeof info));

	double waited_s = info.tcpi_last_data_recv / 1000.0;
	bool is_answered =
		info.tcpi_bytes_sent > 0 && info.tcpi_last_data_sent <= info.tcpi_last_data_recv;

	if (is_answered || info.tcpi_bytes_received == 0 || waited_s < self->seconds ||
	    intern_find(&self->ports, KEY_OF(socket->id.idiag_sport)) == NOT_FOUND)
		return;
	self->found.connections++;
	if (waited_s > self->found.longest_s) {
		self->found.longest_s = waited_s;
		self->found.port = ntohs(socket->id.idiag_sport);
	}
}

static void read_sockets(struct search *self, int fd, uint8_t family, unsigned state)
{
	struct {
		struct nlmsghdr head;
		struct inet_diag_req_v2 body;
	} request = {
		{ sizeof request, SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP },
		{ family, IPPROTO_TCP, 1 << (INET_DIAG_INFO - 1), .idiag_states = 1U << state }
	};
	static struct nlmsghdr reply[2048];

	if (send(fd, &request, sizeof request, 0) < 0)
		return;
	for (ssize_t size; (size = recv(fd, reply, sizeof reply, 0)) > 0;) {
		for (struct nlmsghdr *at = reply; NLMSG_OK(at, size); at = NLMSG_NEXT(at, size)) {
			if (at->nlmsg_type != SOCK_DIAG_BY_FAMILY)
				return;
			read_socket(self, at);
		}
	}
}

struct unanswered find_unanswered(pid_t process, double seconds)
{
	struct search self = { .seconds = seconds };
	int fd = open_in_network_of(process);

	list_sockets(&self, process);
	read_sockets(&self, fd, AF_INET, LISTENING);
	read_sockets(&self, fd, AF_INET6, LISTENING);
	read_sockets(&self, fd, AF_INET, ESTABLISHED);
	read_sockets(&self, fd, AF_INET6, ESTABLISHED);
	close(fd);
	return self.found;
}
