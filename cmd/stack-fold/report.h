/* The ways to write a profile to standard output. They change its stacks. */
#pragma once

#include "common/profile/reader.h"

struct question {
	enum part by;
	enum owner per;
	bool *focus;  /* by name: the frames whose neighbours are wanted; or NULL for all frames */
	bool upwards; /* their callers, and not their callees */
};

/* Rows of `stack weight`, heaviest first; or FlameGraph's lines, in byte order. */
void write_stacks(struct profile *profile, bool folded);

/* A row for each function, module or detail, with its self and total weight, heaviest first. */
void write_parts(struct profile *profile, const struct question *question);

/* The same columns for each node of the call tree. */
void write_tree(struct profile *profile, const struct question *question);
