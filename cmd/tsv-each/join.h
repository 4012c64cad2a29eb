/* Joining the scripts' outputs. Until the header is known, rows wait on disk. */
#pragma once

#include "common/stream/result.h"

/* An input row, and what came of it. */
struct item {
	const struct view *row;
	enum status status;  /* the input row's */
	struct view trouble; /* why the script's rows cannot be used, if so */
	int output;          /* a file of those rows; negative if there are none */
};

/*
 * The first two must outlive the join. The header depends on every output or, if `streams`, only
 * on the first.
 */
struct join *join_start(const struct header *input, struct tally *tally, bool streams);

void join_add(struct join *join, const struct item *item);

/* Writes what is not written yet. */
void join_write(struct join *join);

/* Such a file from its start. Release with input_close. */
struct input *script_output(int output);
