/* The launcher's use of the pool: a job goes to a supervisor as a row, and comes back as one. */
#pragma once

#include "common/stream/result.h"

struct batch {
	const struct header *header; /* of the jobs */
	size_t labels;
	struct tsv_reader *in; /* or NULL, for a lone command */
	struct view lone_row;
	struct tally *tally;

	struct tsv_writer out;
	uint64_t added, done;
	bool is_complete; /* no more will be added */
	double started;
	bool is_cut;     /* the last job's own output is */
	int exit_status; /* of the last row's command, as timeout(1) would give it */
};

/* Runs the jobs and writes their results. The first five fields say which; the rest start zeroed.
 */
void batch_run(struct batch *batch);
