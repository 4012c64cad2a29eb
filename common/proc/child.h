/*
 * Running one program and all that it starts, so that none of it outlives us, even if we get
 * SIGKILL. It stays in our process group, and so can use the terminal.
 */
#pragma once

#include "common/base/clock.h"
#include "common/proc/process.h"

struct child {
	pid_t pid; /* of its first process */
	int fd;    /* can be read once that process has ended */
	pid_t supervisor;
};

/* As process_start. False, with errno set and nothing to finish, if the program cannot be run. */
bool child_start(struct child *child, char *const argv[], char *const env[],
		 struct process_streams streams);

/* For a script of the user's; see script.h. Dies if there is no sh. */
void child_start_script(struct child *child, const char *script, struct process_streams streams);

/* INTERRUPTED is for a program that has called stop_watch. It may be asked again. */
enum ending child_await(const struct child *child, double deadline);

/*
 * Gives the signal to whatever is still running, and KILL after GRACE_S. Returns, once all of it
 * has ended, the wait status of the first process.
 */
int child_finish(struct child *child, int signal_number);
