/*
 * All the processes of one job, as its supervisor sees them. The supervisor is a subreaper that
 * runs one job at a time, so they are its descendants however they fork or detach.
 */
#pragma once

#include "common/base/clock.h"
#include "common/proc/capture.h"
#include "common/proc/process.h"

/* Unless it is zeroed, `serve` is called whenever `fd` can be read. */
struct aside {
	int fd;
	void (*serve)(void *context, int fd);
	void *context;
};

struct tree {
	int child_events; /* a signalfd for SIGCHLD */
	int lifeline;     /* see stop.h */
	struct capture out, err;
	struct aside aside;

	pid_t leader;   /* the job's first process */
	pid_t recorder; /* a child of ours that is no part of the job; 0 once it has ended */
	int recorder_control, recorder_status;

	pid_t service; /* an earlier leader, which must outlast this one; or 0 */
	bool service_failed;
	int service_status;    /* how it did */
	uint64_t sent_signals; /* bit N - 1 for signal N */

	bool leader_ended;
	int wait_status;
	double started, ended;
	double user_s, sys_s; /* summed over those that have ended, as are the next */
	uint64_t minor_faults, major_faults, switches;
	long max_rss_bytes; /* of the largest */
	struct {
		bool is_wanted;
		double run_s, queue_s; /* on a CPU, and waiting for one; NAN if unknown */
	} first_thread;
	bool has_survivors; /* that cannot be killed: another user's, or stuck in the kernel */
	int stop_signal; /* what the program has been told to stop with, KILL if it has gone, or 0
			  */
};

/* A tree without processes. Start its leader, and set `started` if it has a time limit. */
struct tree tree_new(int child_events, int lifeline);
void tree_free(struct tree *tree);

/*
 * Waits for anything to happen, and deals with output and with processes that end. False once the
 * deadline has passed.
 */
bool tree_step(struct tree *tree, double deadline);

/* Steps until fd can be read. False at the deadline, or when the program is told to stop. */
bool tree_await(struct tree *tree, int fd, double deadline);

/* Steps until the leader ends, or the service fails. A `timeout` of 0 is none. */
enum ending tree_await_leader(struct tree *tree, double timeout);

/* What all its processes have used so far. The living are counted in ticks of 10 ms. */
struct cpu_time {
	double user_s, sys_s;
} tree_cpu_time(const struct tree *tree);

/* Steps until no process of the job is left. False at the deadline, or if the program has gone. */
bool tree_await_end(struct tree *tree, double deadline);

/* Signals every process, and kills what outlasts the grace. Returns how many were alive. */
size_t tree_stop(struct tree *tree, int signal_number, double grace_s);

/* Kills and reaps every process but the recorder. Never dies. */
void tree_kill(struct tree *tree);

/* Reads what the ended processes left in the pipes. Only if `patient`, waits for a slow reader. */
void tree_drain(struct tree *tree, bool patient);
