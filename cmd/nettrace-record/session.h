/*
 * A trace on its way from a runtime to a file or pipe. Every wait has a limit, since a runtime that
 * cannot write the end of a trace holds a lock that the rest of its process may need.
 */
#pragma once

#include "common/dotnet/ipc.h"
#include "common/proc/procfs.h"

/* Set the first group, and zero the rest. */
struct session {
	struct task target;
	int fd; /* a connection to the target */
	int out;
	const char *out_name;
	double timeout_s;   /* for each answer */
	bool awaits_meters; /* until the end of their first report has come */
	uint32_t buffer_mb; /* for events in the process, and again for those that `out` has not
			       taken */

	uint64_t id;
	struct buf bytes; /* that were read last, or are not yet written */
	size_t passed;    /* how many of them have been written */
	uint64_t total;   /* read so far */
	uint16_t last_two;
	bool has_ended;
	bool is_behind; /* the buffer is full of what `out` has not taken */
	double started_at;
	double running_at; /* when the target was last seen not to be stopped */
	int write_error;   /* from then on, the trace is read and thrown away */
};

/* Returns when the runtime is recording, and has taken any heap snapshot. */
void session_start(struct session *session, const struct trace_config *config);

/* Moves some bytes, or waits a moment; a signal ends the wait. False if it is time to stop. */
bool session_step(struct session *session);

/* Switches tracing off and moves the rest. Dies unless a whole trace has been written. */
void session_finish(struct session *session);
