/*
 * A supervisor is a child process that answers for a tree of processes. It never waits for its
 * parent meanwhile, so whatever holds up or kills the parent, timeouts fire and the tree ends.
 */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "common/base/buf.h"

/* Each of the two processes has its own. */
struct supervisor {
	pid_t pid;        /* 0 in the supervisor itself */
	int channel;      /* to the other process; it can be read when that has spoken or gone */
	int child_events; /* in the supervisor: a signalfd for SIGCHLD */
};

/* Returns twice, as fork(2) does. The supervisor is a subreaper, and blocks every signal. */
struct supervisor supervisor_fork(void);

/* Once its child has started: KILL for the whole group then spares the one who cleans up. */
void supervisor_step_aside(void);

/* What crosses a channel. It ends with message_free. */
struct message {
	uint64_t number, line; /* a job's place in the input */
	struct buf bytes;
	int file; /* a descriptor that goes along, or CLOSED */
};

/* Each is false if the other process has gone. */
bool message_send(int channel, const struct message *message);
bool message_receive(int channel, struct message *message);

void message_free(struct message *message);

/* Waits for it to end. If it was killed, its processes have become ours, and are killed too. */
void supervisor_wait(pid_t pid);
