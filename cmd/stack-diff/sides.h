/* The runs of both sides, reduced to the frames that weigh enough to be a cause. */
#pragma once

#include "common/profile/profile.h"
#include "common/stats/judgement.h"

#define HIDDEN UINT32_MAX

/* A function with all that it calls, or only its own code. */
struct function {
	uint32_t name;
	bool is_own_code;
};

/* The profile's stack at the same place: its functions, outermost first, then its leaf's own code.
 */
struct short_stack {
	double weight;
	size_t first; /* the place of its functions in `listed_functions` */
	uint32_t count, run;
};

/* Places in `stacks`. */
typedef ARRAY(uint32_t) stack_list;

struct sides {
	const struct profile *profile;
	size_t runs, base_runs; /* the base's come first */
	struct terms terms;
	double least_error; /* of a change, however well the runs agree */
	uint32_t *renamed;  /* by name: what it counts as, or HIDDEN */
	ARRAY(struct function) functions;
	uint32_t *listed_functions;
	struct short_stack *stacks;

	/* See drift.h. */
	double *scale; /* by run: what brings its weights to the base's speed */
	double drift;  /* how much slower the machine ran the candidate; 1 if that is not known */
	double drift_error; /* the standard error of that, as a share */
	size_t tests;       /* how many parts of the program could have changed by chance */
};

/* The weights of some stacks. Each row has an entry for each run. */
struct sums {
	double *all;         /* one row */
	double *of_function; /* a row for each function */
	double *depth;       /* of each function, on average */
};

/* Of the mean run, at the base's speed. */
struct change {
	double base, cand;
	double error; /* the standard error of the difference; 0 if each side has one run */
};

struct sides sides_start(const struct profile *profile, size_t base_runs, struct terms terms);

/* Makes the functions and stacks anew, after a change to `renamed`. */
void sides_list_functions(struct sides *sides);

static inline const uint32_t *functions_of(const struct sides *sides,
					   const struct short_stack *stack)
{
	return sides->listed_functions + stack->first;
}

/* The share of its side's mean run that one run makes up. */
static inline double part_of_side(const struct sides *sides, size_t run)
{
	return 1.0 /
	       (double)(run < sides->base_runs ? sides->base_runs : sides->runs - sides->base_runs);
}

/* The caller frees the list. */
stack_list all_stacks(const struct sides *sides);

/* Keeps the stacks that have the function, and returns their weight on both sides together. */
double keep_passing(const struct sides *sides, stack_list *stacks, size_t function);

struct sums sums_of(const struct sides *sides, const stack_list *stacks);
void sums_free(struct sums *sums);

static inline double *row_of(const struct sides *sides, const struct sums *sums, size_t function)
{
	return sums->of_function + function * sides->runs;
}

/* The error leaves out that of the drift, which cancels when two parts are compared. */
struct change change_of(const struct sides *sides, const double *row);
struct change change_in(const struct sides *sides, const stack_list *stacks);

static inline double delta_of(struct change change)
{
	return change.cand - change.base;
}

static inline double size_of(struct change change)
{
	return change.cand + change.base;
}

/* The largest change that is none. */
static inline double margin_of(const struct sides *sides, struct change change)
{
	return MAX(change.base * sides->terms.threshold_pct / 100, sides->terms.floor);
}

/* The standard error of the difference, with that of the drift. */
static inline double doubt_of(const struct sides *sides, struct change change)
{
	return hypot(MAX(change.error, sides->least_error), change.base * sides->drift_error);
}
