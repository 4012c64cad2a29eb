/* A child process that passes an input on through a pipe, as its first bytes cannot be read again.
 */
#pragma once

#include <sys/types.h>

#include "common/io/input.h"

/* It starts zeroed, which is no feeder. */
struct feeder {
	pid_t pid;
	struct failure *failure; /* shared with it */
};

/* Writes all that is left of the input. It is the usual work of a feeder. */
void copy_input(struct input *from, int to);

/* Runs `work` in the child, and returns the descriptor from which to read what it writes. */
int feeder_start(struct feeder *feeder, struct input *from,
		 void (*work)(struct input *from, int to));

/* Waits for it, and dies if it failed. If `partial`, a damaged input only gets a warning. */
void feeder_finish(struct feeder *feeder, const char *name, bool partial);
