/* A line on standard error that shows how far a long read has come. It starts zeroed. */
#pragma once

#include "common/io/input.h"

struct progress {
	double due_s; /* on the monotonic clock; 0 before the first update */
	bool is_shown;
};

/* Whether the line would be seen, and would not get among the rows. */
bool progress_is_useful(void);

/* Cheap enough to call for every block. Shows nothing at first, so quick reads stay quiet. */
void progress_update(struct progress *progress, const struct input *in, uint64_t events);

void progress_erase(struct progress *progress);
