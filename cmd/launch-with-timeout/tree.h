/*
 * All the processes of one job, as its supervisor sees them. The supervisor is a subreaper that
 * runs one job at a time, so they are its descendants however they fork or detach.
 */
#pragma once

#include "cmd/launch-with-timeout/capture.h"

/* It starts zeroed but for the descriptors and captures. */
struct tree {
	int child_events; /* a signalfd for SIGCHLD */
	int lifeline;     /* see lifeline.h */
	struct capture out, err;

	pid_t leader;   /* the job's first process */
	pid_t recorder; /* a child of ours that is no part of the job; 0 once it has ended */
	int recorder_control, recorder_status;

	bool leader_ended;
	int wait_status;
	double started, ended;
	double user_s, sys_s; /* summed over those that have ended */
	long max_rss_bytes;   /* of the largest */
	bool has_survivors;   /* that cannot be killed: another user's, or stuck in the kernel */
	int stop_signal;      /* what the launcher has been told to stop with, or 0 */
};

/* Seconds on a clock that never jumps. */
double now(void);

/*
 * Waits for anything to happen, and deals with output and with processes that end. False once the
 * deadline has passed. Dies if the launcher has gone.
 */
bool tree_step(struct tree *tree, double deadline);

/* Steps until fd can be read. False at the deadline, or when the launcher is told to stop. */
bool tree_await(struct tree *tree, int fd, double deadline);

/* Steps until no process of the job is left. False at the deadline. */
bool tree_await_end(struct tree *tree, double deadline);

/* Signals every process, and wakes the stopped ones. Returns how many were alive. */
size_t tree_signal(struct tree *tree, int signal_number);

/* Kills and reaps every process but the recorder. Never dies. */
void tree_kill(struct tree *tree);

/* Reads what the ended processes left in the pipes. Only if `patient`, waits for a slow reader. */
void tree_drain(struct tree *tree, bool patient);
