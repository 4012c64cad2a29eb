/* Turning a prepared job into a process. */
#pragma once

#include <sched.h>

#include "common/proc/process.h"

struct spawn_request {
	char *const *words; /* a program and its arguments */
	char **env;
	const char *cwd;       /* or NULL */
	const cpu_set_t *cpus; /* or NULL */
	struct process_streams streams;
	bool stopped; /* the process stops just before exec, and goes on at SIGCONT */
};

/* Why the latest process never became the job. */
struct spawn_failure {
	int error; /* 0 if it did */
	enum { SPAWN_CWD, SPAWN_CPUS, SPAWN_EXEC } step;
};

/* Starts the process as the leader of a new group. Dies if there can be no new process. */
pid_t spawn(const struct spawn_request *request);

/* To be asked once the process has ended. */
struct spawn_failure spawn_failure(void);
