/* One input row and the run of the script for it. */
#pragma once

#include <sys/types.h>

#include "common/stream/result.h"

enum { CLOSED = -1 };

struct run {
	struct arena arena;
	struct view *row;   /* the input row's cells */
	enum status status; /* the input row's */
	pid_t pid;          /* of sh, or 0 when it is not running */
	int wait_status;
	int out_pipe, err_pipe; /* from the script, or CLOSED */
	int output;             /* a file of what it has written; CLOSED if it never started */
	uint64_t output_size;
	struct buf err_tail;
	struct buf trouble; /* why it could not start or was cut off, if so */
};

/* Copies the reader's current row. Release with run_free. */
struct run run_of_row(const struct tsv_reader *in, enum status status);

/* Sets `pid`, or else `trouble`. */
void run_start(struct run *run, char *script, char *const environment[]);

/* Each reads once from a pipe that is ready, closing it at its end, and returns the byte count. */
size_t run_read_out(struct run *run);
size_t run_read_err(struct run *run);

/* If sh has ended, takes what is left in the pipes and returns true. */
bool run_reap(struct run *run);

/* Adds how sh ended, with the last line on its standard error. */
void run_describe_end(const struct run *run, struct buf *to);

void run_free(struct run *run);
