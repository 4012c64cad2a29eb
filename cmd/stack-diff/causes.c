/*
 * First the stacks that changed are found, and then their name. A change is strongest where it is
 * large for the weight that it is spread over, so the search starts at the function where that is
 * so. It narrows for as long as a good part of the stacks did not follow the change.
 */
#include "cmd/stack-diff/causes.h"

#include <math.h>

#include "common/profile/names.h"

/* Shares of a set of stacks. */
static const double nearly_all = 0.9, good_part = 0.15;

static double strength_of(const struct sides *sides, struct change change)
{
	double size = fabs(delta_of(change)), sure = size - doubt_of(sides, change);

	return sure > 0 && size > margin_of(sides, change) ? sure * sure / size_of(change) : 0;
}

/* With `within`, only functions that hold a part of that change, and more densely. */
static size_t strongest_function(const struct sides *sides, const struct sums *sums,
				 const struct change *within)
{
	size_t best = NOT_FOUND;
	double most = 0;

	for (size_t function = 0; function < sides->functions.len; function++) {
		struct change change = change_of(sides, row_of(sides, sums, function));
		double strength = strength_of(sides, change);

		if (strength <= most)
			continue;
		if (within &&
		    (size_of(change) >= nearly_all * size_of(*within) ||
		     delta_of(change) / delta_of(*within) <= size_of(change) / size_of(*within)))
			continue;
		best = function;
		most = strength;
	}
	return best;
}

/*
 * Whether a good part of the whole surely had less than half of its due of the change. Where the
 * whole grew manyfold, even most of what it did before is a small part of both sides together.
 */
static bool lags(const struct sides *sides, struct change part, struct change whole)
{
	double share = size_of(part) / size_of(whole);
	double lighter = MIN(whole.base, whole.cand);
	double of_lighter = whole.base < whole.cand ? part.base : part.cand;

	if (lighter > sides->terms.floor && of_lighter > lighter / 2)
		share = MAX(share, of_lighter / lighter);

	double due = fabs(delta_of(whole)) * share;
	double got = delta_of(whole) > 0 ? delta_of(part) : -delta_of(part);

	return share >= good_part && got + 2 * part.error < due / 2;
}

static bool is_uneven(const struct sides *sides, const struct sums *sums, struct change whole)
{
	double *others = allocate(sides->runs, sizeof *others);
	bool has_lag = false;

	for (size_t function = 0; function < sides->functions.len && !has_lag; function++) {
		const double *row = row_of(sides, sums, function);

		for (size_t run = 0; run < sides->runs; run++)
			others[run] = sums->all[run] - row[run];
		has_lag = lags(sides, change_of(sides, row), whole) ||
			  lags(sides, change_of(sides, others), whole);
	}
	free(others);
	return has_lag;
}

static stack_list copy_of(const stack_list *stacks)
{
	stack_list copy = { allocate(stacks->len, sizeof *stacks->at), stacks->len, stacks->len };

	memcpy(copy.at, stacks->at, stacks->len * sizeof *stacks->at);
	return copy;
}

/* The list began as a copy of all the open stacks, and so has the room. */
static void refill(stack_list *list, const stack_list *stacks)
{
	list->len = stacks->len;
	memcpy(list->at, stacks->at, stacks->len * sizeof *stacks->at);
}

/* The sums of the stacks that changed alike, among those with the function. */
static struct sums narrow(const struct sides *sides, const stack_list *open, size_t function)
{
	stack_list stacks = copy_of(open);

	for (;;) {
		keep_passing(sides, &stacks, function);

		struct sums sums = sums_of(sides, &stacks);
		struct change whole = change_of(sides, sums.all);

		function = is_uneven(sides, &sums, whole) ? strongest_function(sides, &sums, &whole)
							  : NOT_FOUND;
		if (function == NOT_FOUND) {
			free(stacks.at);
			return sums;
		}
		sums_free(&sums);
	}
}

static int compare_depths(const void *left, const void *right, void *depths)
{
	double a = ((const double *)depths)[*(const uint32_t *)left];
	double b = ((const double *)depths)[*(const uint32_t *)right];

	return (a < b) - (a > b);
}

/*
 * Goes up the functions that the changed stacks share, from the innermost, until these tell them
 * from all other stacks. A leaf that others call too does not; the caller that calls it more does.
 */
static size_t name_cause(const struct sides *sides, const struct sums *changed, struct cause *cause)
{
	double size = size_of(change_of(sides, changed->all));
	stack_list shared = { 0 };
	size_t function = 0;

	for (uint32_t i = 0; i < sides->functions.len; i++)
		if (size_of(change_of(sides, row_of(sides, changed, i))) >= nearly_all * size)
			ARRAY_PUSH(shared, i);
	if (shared.len > 0)
		qsort_r(shared.at, shared.len, sizeof *shared.at, compare_depths, changed->depth);
	for (size_t i = 0; i < shared.len; i++) {
		cause->callee = i > 0 ? cause->name
				: sides->functions.at[shared.at[i]].is_own_code
					? sides->functions.at[shared.at[i]].name
					: HIDDEN;
		function = shared.at[i];
		cause->name = sides->functions.at[function].name;
		if (keep_passing(sides, &cause->stacks, function) * (1 - good_part) <= size &&
		    !is_unnamed(profile_name(sides->profile, cause->name)))
			break;
	}
	free(shared.at);
	return function;
}

/* Both lists are in order. */
static void remove_stacks(stack_list *stacks, const stack_list *part)
{
	size_t kept = 0, next = 0;

	for (size_t i = 0; i < stacks->len; i++) {
		if (next < part->len && part->at[next] == stacks->at[i])
			next++;
		else
			stacks->at[kept++] = stacks->at[i];
	}
	stacks->len = kept;
}

/*
 * A part of a function stands for all of it if it is nearly all; or if the rest changed the other
 * way, as when a callee is inlined here and not elsewhere.
 */
static void widen(const struct sides *sides, const stack_list *open, size_t function,
		  struct cause *cause)
{
	stack_list all = all_stacks(sides), stacks = copy_of(open);

	keep_passing(sides, &stacks, function);
	keep_passing(sides, &all, function);

	struct change left = change_in(sides, &stacks), whole = change_in(sides, &all);
	/* An earlier cause may be where the weight came from, but is not blamed twice. */
	struct change least = fabs(delta_of(whole)) < fabs(delta_of(left)) ? whole : left;
	bool has_moved = cause->callee != HIDDEN &&
			 size_of(cause->change) < nearly_all * size_of(least) &&
			 delta_of(least) / delta_of(cause->change) < 0.5;

	free(all.at);
	if (has_moved || size_of(cause->change) >= nearly_all * size_of(left)) {
		cause->callee = HIDDEN;
		cause->change = has_moved ? least : left;
		refill(&cause->stacks, &stacks);
	}
	free(stacks.at);
}

/* Returns the function that it named, with all that it calls. */
static size_t seek_cause(const struct sides *sides, const stack_list *open, size_t start,
			 struct cause *cause)
{
	struct sums sums = narrow(sides, open, start);
	size_t function = name_cause(sides, &sums, cause);

	sums_free(&sums);
	/* A function comes just before its own code. */
	return function - sides->functions.at[function].is_own_code;
}

bool take_cause(const struct sides *sides, stack_list *open, struct cause *cause)
{
	struct sums sums = sums_of(sides, open);
	size_t start = strongest_function(sides, &sums, NULL);
	struct change change =
		change_of(sides, start == NOT_FOUND ? sums.all : row_of(sides, &sums, start));

	sums_free(&sums);
	if (start == NOT_FOUND)
		return false;
	*cause = (struct cause){ .stacks = copy_of(open) };

	size_t function = seek_cause(sides, open, start, cause);

	/* Under a new function all stacks are new alike. An old one there shows which have changed.
	 */
	if (MIN(change.base, change.cand) == 0 && function != start) {
		refill(&cause->stacks, open);
		function = seek_cause(sides, open, function, cause);
	}
	cause->change = change_in(sides, &cause->stacks);
	widen(sides, open, function, cause);
	remove_stacks(open, &cause->stacks);
	return true;
}
