/*
 * A supervisor is a child process that runs one job after another, and answers each with a report.
 * It has a group of its own and never waits for the launcher during a job, so whatever holds up
 * or kills the launcher, timeouts fire and the job's processes end.
 */
#pragma once

#include <sys/types.h>

#include "common/stream/result.h"

/* The launcher's handle. */
struct supervisor {
	pid_t pid;
	int channel; /* can be read when a report is ready, or the supervisor has gone */
};

/* Where a job stands in the input. */
struct job_place {
	uint64_t number, line;
};

/* The caller frees both bufs. */
struct report {
	enum status status;
	int exit_status;        /* for a lone command */
	struct buf row;         /* escaped, without a line end */
	struct buf description; /* for progress_print; empty if there is nothing to say */
};

/* Starts `count` supervisors for rows under that header. The caller frees the array. */
struct supervisor *supervisors_start(size_t count, const struct header *header, int lifeline);

/* Each is false if the supervisor has gone. */
bool supervisor_send(const struct supervisor *supervisor, struct job_place place, struct view row);
bool supervisor_receive(const struct supervisor *supervisor, struct report *report);

/* Waits for them to end, once the lifeline has hung up. Kills the job of any that was killed. */
void supervisors_stop(const struct supervisor *supervisors, size_t count);
