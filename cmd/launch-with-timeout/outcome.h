/* What the facts of a run amount to, and the result row that reports them. */
#pragma once

#include "cmd/launch-with-timeout/run.h"
#include "common/stream/result.h"

/* The exit statuses of timeout(1). */
enum {
	EXIT_TIMED_OUT = 124,
	EXIT_LAUNCHER_FAILED = 125,
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
};

/* It ends with buf_free(&outcome.message). */
struct outcome {
	enum status status;
	struct buf message;
	int exit_status; /* for a lone command */
};

/* `trouble` is why we could not run or watch the job, or NULL. */
struct outcome outcome_of(const struct run *run, const char *trouble);

/* The header of the results of jobs with that many labels. */
struct header result_header(const struct header *jobs, size_t labels);

/* Adds the escaped row, without a line end. */
void outcome_write_row(struct buf *to, const struct header *jobs, const struct run *run,
		       const struct outcome *outcome);
