/* The `perf script` text of a file: the file itself, perf's output for it, or a zip's member. */
#pragma once

#include "common/proc/feeder.h"

struct producer {
	struct input *text;   /* the caller closes it */
	pid_t perf;           /* the process that prints the text, or 0 */
	struct feeder feeder; /* copies bytes to perf, or unpacks the zip */
	int messages;         /* a temporary file for what perf has to say */
};

struct perf_options {
	bool force, no_inline;
};

/* Tells the kind of file by its content. Call it before anything is written to standard output. */
struct producer producer_start(const char *path, struct perf_options options);

/* Once the text has ended: dies if whatever produced it failed, or only warns if `partial`. */
void producer_finish(struct producer *producer, bool partial);
