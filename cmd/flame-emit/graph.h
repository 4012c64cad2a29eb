/* The frames of a flame graph: stacks merged from the root for as long as they agree. */
#pragma once

#include "common/profile/profile.h"

enum { MAX_FRAMES = 100000, MAX_DEPTH = 2000 };

/* The runs of the profile. */
enum side { CANDIDATE, BASE, SIDES };

/* Where a frame lies on one side, in units of weight. */
struct extent {
	double start, weight, self;
};

struct frame {
	struct extent on[SIDES];
	double share;        /* of the total, on the side where that is larger */
	uint32_t parent;     /* its place in `frames` */
	uint32_t depth;      /* 0 for the root, which holds everything */
	uint32_t first, end; /* its stacks, in the sorted profile */
};

struct graph {
	const struct profile *profile;
	ARRAY(struct frame) frames; /* widest first, and so each after its parent */
	bool is_partial;            /* some frames were past MAX_FRAMES or MAX_DEPTH */
};

/* Sorts the profile, which must outlive the graph. The caller frees frames.at. */
struct graph graph_build(struct profile *profile);

/* Good for as long as the profile. */
struct view frame_name(const struct graph *graph, const struct frame *frame);

/* From 0 to 100. */
double frame_percent(const struct graph *graph, const struct frame *frame, enum side side);

static inline bool graph_has_base(const struct graph *graph)
{
	return profile_total(graph->profile, BASE) > 0;
}
