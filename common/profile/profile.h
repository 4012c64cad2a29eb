/* Weighted stacks, from one or more runs of a program. */
#pragma once

#include "common/base/intern.h"
#include "common/base/number.h"
#include "common/io/pattern.h"
#include "common/stream/units.h"

/* Within a run, no two stacks have the same owner, frames and origins. */
struct stack {
	struct number weight;
	size_t first; /* the place of its root in `calls` */
	uint32_t depth;
	uint32_t run;
	uint32_t owner; /* a name, such as "java-12/14", which is empty if none was asked for */
};

struct run {
	double total;
	double lightest; /* the weight of a sample; at most 1 where weights may be counts */
	enum unit unit;
	struct view event; /* empty if the input does not say */
};

/* A profile starts zeroed. */
struct profile {
	struct intern names;
	ARRAY(uint32_t) calls;      /* the numbers of each stack's names, root first */
	ARRAY(uint32_t) origins;    /* if they were asked for: for each call, one of... */
	struct intern origin_texts; /* "MODULE;FILE:LINE", of which any part may be missing */
	ARRAY(struct stack) stacks;
	ARRAY(struct run) runs;
};

static inline uint32_t *stack_calls(const struct profile *profile, const struct stack *stack)
{
	return profile->calls.at + stack->first;
}

/* Terminated, and good for as long as the profile. */
static inline struct view profile_name(const struct profile *profile, size_t name)
{
	return intern_key(&profile->names, name);
}

static inline uint32_t profile_add_name(struct profile *profile, struct view name)
{
	return (uint32_t)intern_add(&profile->names, name);
}

/* 0 for a run that was not read. */
static inline double profile_total(const struct profile *profile, size_t run)
{
	return run < profile->runs.len ? profile->runs.at[run].total : 0;
}

/* The unit that all the runs share, or UNIT_NONE. */
enum unit profile_unit(const struct profile *profile);

/*
 * Orders the stacks by their names, which makes them the call tree: each node is a range of stacks
 * with a common start. Those that end in the node come first, and then the range of each callee.
 */
void profile_sort(struct profile *profile);

/* Whether each name matches. The caller frees the result. */
bool *profile_match(const struct profile *profile, struct pattern *pattern);

/* Keeps the stacks in which a frame matches, unless there are none. The pattern may be NULL. */
void profile_focus(struct profile *profile, struct pattern *pattern);

/* Sets the totals anew, after a change to the stacks. */
void profile_sum_runs(struct profile *profile);
