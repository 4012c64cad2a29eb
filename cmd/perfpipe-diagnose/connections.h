/* The clients that a process has left without an answer, as the kernel sees its sockets. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

struct unanswered {
	size_t connections;
	double longest_s;
	unsigned port; /* of that one */
};

/* Those that it accepted, and on which the last data came in more than `seconds` ago. */
struct unanswered find_unanswered(pid_t process, double seconds);
