/* The weighted stacks of a profile, and of the base that it is compared with. */
#pragma once

#include "common/base/intern.h"
#include "common/io/input.h"

enum { MAX_DEPTH = 2000, MAX_PROFILE_BYTES = 1 << 30 };

enum side { CANDIDATE, BASE, SIDES };

struct stack {
	double weight;
	uint32_t first; /* the place of its root in `calls` */
	uint16_t depth; /* MAX_DEPTH + 1 stands for anything deeper */
	uint16_t side;
};

/* A profile starts zeroed. */
struct profile {
	struct intern names;
	size_t name_bytes;
	ARRAY(uint32_t) calls; /* the numbers of each stack's names, root first */
	ARRAY(struct stack) stacks;
	double total[SIDES];
};

/* Adds `stack weight` rows or folded text, told apart by the first line. Dies on bad input. */
void profile_read(struct profile *profile, struct input *in, enum side side);

/* Orders the stacks by their names, so that those with a common root are neighbours. */
void profile_sort(struct profile *profile);

void profile_free(struct profile *profile);
