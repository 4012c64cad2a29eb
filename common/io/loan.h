/*
 * A write to a pipe copies the bytes into new pages, under a lock that the reader also needs. A
 * busy writer instead lends the pipe pages of its own, and fills them again once they are read.
 *
 * That is safe only with a reader that copies: one that splices, as pv does, takes the pages along.
 * Our readers say that they copy by a record lock on the pipe, which ends with their process.
 */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "common/base/view.h"

/* A writer's pages. It starts zeroed. */
struct loan {
	char *ring;
	size_t next, room; /* so many bytes from there on are known to have been read */
	pid_t reader;
	uint64_t offered; /* bytes so far */
	bool is_off;      /* for good */
};

/* For a reader that will only read(2) from this pipe. */
void loan_invite(int fd);

/* Lends what it safely can. The rest, which it returns, needs a write, and that reports trouble. */
struct view loan_lend(struct loan *loan, int fd, struct view bytes);

/* What has been lent stays readable. */
void loan_end(struct loan *loan);
