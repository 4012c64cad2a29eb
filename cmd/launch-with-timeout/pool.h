/*
 * The launcher's side of a run: it queues jobs, hands them to supervisors, and writes their rows in
 * input order. There is one pool. Its memory is bounded, however many jobs pass through.
 */
#pragma once

#include "common/stream/result.h"

/* Starts the supervisors, and writes the header of the results for jobs with that many labels. */
void pool_start(const struct header *jobs, size_t labels, struct tally *tally);

/* Queues an escaped row. Runs jobs while the queue is full. Dies if the run must stop. */
void pool_add(struct view row, uint64_t line);

/* Runs jobs until fd can be read. Dies if the run must stop. */
void pool_await(int fd);

/*
 * Runs the jobs that remain and writes their rows. Returns the exit status of the last row's
 * command as timeout(1) would give it. If the run had to stop, dies once nothing is left running.
 */
int pool_finish(void);
