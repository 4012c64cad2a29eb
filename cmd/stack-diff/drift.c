/*
 * The stacks are divided into parts, each of which votes on a run's speed. Within a side the code
 * is the same, so the vote holds. Between the sides, most of the program may truly have changed.
 * There the vote must be more believable than that, or else the weights stand as they are.
 */
#include "cmd/stack-diff/drift.h"

#include <math.h>

#include "cmd/stack-diff/causes.h"

static const double least_part = 0.01;        /* of the whole */
static const double largest_vote = 0.2;       /* so that one hot function does not decide alone */
static const double least_tolerance = 0.025;  /* between ratios that agree */
static const double largest_tolerance = 0.25; /* of a part whose agreement says something */
static const double least_operations = 0.1;   /* change in their number that is corrected */

/* In standard errors: a usual difference, and one that is still no surprise on a busy machine. */
enum { USUAL = 3, POSSIBLE = 6 };

/* What scales all the weights alike. */
enum scaling { BY_NOTHING, BY_SPEED, BY_OPERATIONS };

struct part {
	double *row;
	double heaviest; /* of its stacks, whose innermost function is... */
	uint32_t leaf;
	double vote, ratio;
};

typedef ARRAY(struct part) part_list;

/* A stack belongs to its rarest function among those that are common on both sides. */
static uint32_t part_of(const struct sides *sides, const struct short_stack *stack,
			const double *sizes)
{
	uint32_t rarest = (uint32_t)sides->functions.len;

	for (size_t i = 0; i < stack->count; i++)
		if (sizes[functions_of(sides, stack)[i]] < sizes[rarest])
			rarest = functions_of(sides, stack)[i];
	return rarest;
}

/* The rows are in `sums`, which has one for each function. */
static part_list divide(const struct sides *sides, struct sums *sums, const stack_list *stacks)
{
	size_t count = sides->functions.len;
	struct change whole = change_of(sides, sums->all);
	double *sizes = allocate(count + 1, sizeof *sizes);
	part_list parts = { allocate(count, sizeof *parts.at), 0, count };

	sizes[count] = INFINITY;
	for (size_t function = 0; function < count; function++) {
		struct change change = change_of(sides, row_of(sides, sums, function));
		bool is_common = change.base >= least_part * whole.base &&
				 change.cand >= least_part * whole.cand;

		sizes[function] = is_common ? size_of(change) : INFINITY;
		parts.at[function].row =
			memset(row_of(sides, sums, function), 0, sides->runs * sizeof(double));
	}
	for (size_t i = 0; i < stacks->len; i++) {
		const struct short_stack *stack = &sides->stacks[stacks->at[i]];
		uint32_t function = part_of(sides, stack, sizes);

		if (function == count)
			continue;

		struct part *part = &parts.at[function];

		part->row[stack->run] += stack->weight;
		if (stack->weight > part->heaviest) {
			part->heaviest = stack->weight;
			part->leaf = functions_of(sides, stack)[stack->count - 1];
		}
	}
	for (size_t function = 0; function < count; function++) {
		struct change change = change_of(sides, parts.at[function].row);
		double share = MIN(change.base / whole.base, change.cand / whole.cand);

		parts.at[function].vote = MIN(share, largest_vote);
		if (share >= least_part)
			parts.at[parts.len++] = parts.at[function];
	}
	free(sizes);
	return parts;
}

static int compare_ratios(const void *left, const void *right)
{
	double a = ((const struct part *)left)->ratio, b = ((const struct part *)right)->ratio;

	return (a > b) - (a < b);
}

/* The median by votes; 1 if there is none. */
static double median_ratio(part_list *parts)
{
	double votes = 0;

	ARRAY_SORT(*parts, compare_ratios);
	for (size_t i = 0; i < parts->len; i++)
		votes += parts->at[i].vote / 2;
	for (size_t i = 0; i < parts->len; i++) {
		votes -= parts->at[i].vote;
		if (votes <= 0 && parts->at[i].ratio > 0)
			return parts->at[i].ratio;
	}
	return 1;
}

/* Brings each run to its side's usual speed. Returns the standard error of the sides' ratio. */
static double level_runs(struct sides *sides, part_list *parts)
{
	double *speeds = allocate(sides->runs, sizeof *speeds);
	double *ratios = allocate(sides->runs, sizeof *ratios);

	for (size_t run = 0; run < sides->runs; run++) {
		for (struct part *part = parts->at; part < ARRAY_END(*parts); part++) {
			struct change change = change_of(sides, part->row);

			part->ratio = part->row[run] /
				      (run < sides->base_runs ? change.base : change.cand);
		}
		speeds[run] = median_ratio(parts);
	}

	struct change mean = change_of(sides, speeds);

	for (size_t run = 0; run < sides->runs; run++)
		ratios[run] = speeds[run] / (run < sides->base_runs ? mean.base : mean.cand);

	double error = change_of(sides, ratios).error;

	for (size_t run = 0; run < sides->runs; run++)
		sides->scale[run] = 1 / ratios[run];
	free(speeds);
	free(ratios);
	return error;
}

/* What the parts say of the median ratio. */
struct agreement {
	bool has_two_parts;   /* that agree with it */
	bool has_two_leaves;  /* and do not run the same code */
	bool has_steady_part; /* that kept its weight instead */
};

static struct agreement agreement_of(const struct sides *sides, const part_list *parts,
				     double ratio)
{
	struct agreement found = { 0 };
	const struct part *agreeing = NULL;
	double distance = fabs(log(ratio));

	for (const struct part *part = parts->at; part < ARRAY_END(*parts); part++) {
		struct change change = change_of(sides, part->row);
		double tolerance = MAX(USUAL * 2 * change.error / size_of(change), least_tolerance);

		if (fabs(log(part->ratio / ratio)) > tolerance) {
			found.has_steady_part |=
				fabs(log(part->ratio)) <= MIN(tolerance, distance / 2);
		} else if (tolerance <= MAX(largest_tolerance, distance)) {
			found.has_two_parts |= agreeing != NULL;
			found.has_two_leaves |= agreeing && agreeing->leaf != part->leaf;
			agreeing = part;
		}
	}
	return found;
}

static void compare_sides(const struct sides *sides, part_list *parts)
{
	for (struct part *part = parts->at; part < ARRAY_END(*parts); part++) {
		struct change change = change_of(sides, part->row);

		part->ratio = change.cand / change.base;
	}
}

static void take_drift(struct sides *sides, double ratio)
{
	sides->drift = ratio;
	for (size_t run = sides->base_runs; run < sides->runs; run++)
		sides->scale[run] /= ratio;
}

/*
 * Slower code gets fewer operations, and the parts that shrank show how many. Even a small one is
 * believed against the large one that grew, if its change is beyond doubt.
 */
static void level_operations(struct sides *sides, part_list *parts)
{
	level_runs(sides, parts);
	compare_sides(sides, parts);
	for (size_t i = 0; i < parts->len; i++)
		parts->at[i].vote = 1;

	double ratio = median_ratio(parts);
	bool is_sure = false;

	for (const struct part *part = parts->at; part < ARRAY_END(*parts); part++) {
		struct change change = change_of(sides, part->row);

		is_sure |= part->ratio == ratio &&
			   fabs(delta_of(change)) >
				   MAX(USUAL * change.error, least_operations * change.base);
	}
	if (parts->len > 1 && is_sure &&
	    (ratio < 1 || !agreement_of(sides, parts, ratio).has_steady_part))
		take_drift(sides, ratio);
}

static void level_sides(struct sides *sides, part_list *parts)
{
	double speed_error = level_runs(sides, parts);

	compare_sides(sides, parts);

	double ratio = median_ratio(parts), distance = fabs(log(ratio));
	struct agreement found = agreement_of(sides, parts, ratio);
	/* A part that kept its weight speaks against drift, unless it may be what got slower. */
	bool is_drift = found.has_steady_part
				? ratio < 1 && distance <= USUAL * speed_error
				: found.has_two_leaves || distance <= POSSIBLE * speed_error;

	if (is_drift && found.has_two_parts)
		take_drift(sides, ratio);
	else
		sides->drift_error =
			found.has_steady_part ? MIN(speed_error, distance) : speed_error;
}

static void measure_among(struct sides *sides, const stack_list *stacks, enum scaling scaling)
{
	sides->drift = 1;
	sides->drift_error = 0;
	for (size_t run = 0; run < sides->runs; run++)
		sides->scale[run] = 1;

	struct sums sums = sums_of(sides, stacks);
	part_list parts = divide(sides, &sums, stacks);

	sides->tests = MAX(parts.len, 1);
	if (scaling == BY_SPEED)
		level_sides(sides, &parts);
	else if (scaling == BY_OPERATIONS)
		level_operations(sides, &parts);
	free(parts.at);
	sums_free(&sums);
}

/* A cause that calls many shared functions raises each a little, so it must not vote. */
void measure_drift(struct sides *sides, bool is_timed)
{
	stack_list stacks = all_stacks(sides);
	struct cause cause = { 0 };

	measure_among(sides, &stacks, is_timed ? BY_SPEED : BY_NOTHING);
	if (is_timed && take_cause(sides, &stacks, &cause) &&
	    cause.change.base < change_in(sides, &stacks).base)
		measure_among(sides, &stacks, BY_SPEED);
	free(cause.stacks.at);
	free(stacks.at);
}

/* Adds the weight of each run before and after. */
static void weigh_benchmark(struct sides *sides, struct profile *profile, const stack_list *stacks,
			    double *before, double *after)
{
	measure_among(sides, stacks, BY_OPERATIONS);
	for (size_t i = 0; i < stacks->len; i++) {
		struct stack *stack = &profile->stacks.at[stacks->at[i]];

		before[stack->run] += stack->weight.real;
		if (sides->drift != 1)
			stack->weight =
				number_of_real(stack->weight.real * sides->scale[stack->run]);
		after[stack->run] += stack->weight.real;
	}
}

/* The GC's own threads follow all the benchmarks. Anything else is taken for start-up. */
bool weigh_by_operation(struct sides *sides, struct profile *profile, const struct trimmed *trimmed)
{
	double *before = allocate(sides->runs, sizeof *before),
	       *after = allocate(sides->runs, sizeof *after);
	stack_list *benchmarks = allocate(profile->names.count, sizeof *benchmarks);
	bool has_changed = false;

	for (uint32_t place = 0; place < profile->stacks.len; place++)
		if (trimmed[place].benchmark != NO_NAME)
			ARRAY_PUSH(benchmarks[trimmed[place].benchmark], place);
	for (size_t name = 0; name < profile->names.count; name++) {
		if (benchmarks[name].len > 0)
			weigh_benchmark(sides, profile, &benchmarks[name], before, after);
		has_changed |= sides->drift != 1;
		free(benchmarks[name].at);
	}
	for (size_t place = 0; has_changed && place < profile->stacks.len; place++) {
		struct stack *stack = &profile->stacks.at[place];

		if (trimmed[place].is_gc && before[stack->run] > 0)
			stack->weight = number_of_real(stack->weight.real * after[stack->run] /
						       before[stack->run]);
	}
	if (has_changed)
		sides_list_functions(sides);
	free(benchmarks);
	free(before);
	free(after);
	return has_changed;
}
