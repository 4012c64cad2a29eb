#include "cmd/stack-diff/sides.h"

#include <math.h>

/* However low the floor, lighter functions are left out, which bounds their number. */
static const double least_share = 1e-4;

struct sides sides_start(const struct profile *profile, size_t base_runs, struct terms terms)
{
	struct sides sides = { profile, profile->runs.len, base_runs, .terms = terms, .drift = 1 };

	sides.stacks = allocate(profile->stacks.len, sizeof *sides.stacks);
	sides.listed_functions =
		allocate(profile->calls.len + profile->stacks.len, sizeof *sides.listed_functions);
	sides.renamed = allocate(profile->names.count, sizeof *sides.renamed);
	sides.scale = allocate(sides.runs, sizeof *sides.scale);
	for (uint32_t name = 0; name < profile->names.count; name++)
		sides.renamed[name] = name;
	for (size_t run = 0; run < sides.runs; run++)
		sides.scale[run] = 1;
	sides_list_functions(&sides);
	return sides;
}

/* For each name: first the function as a whole, and then its own code. */
struct weighed {
	double weight;
	uint32_t last_stack; /* from 1, so that recursion counts once */
	uint32_t function;   /* from 1 */
};

/* Lists the stack's places in `weighed`, outermost first. */
static size_t list_functions(const struct sides *sides, struct weighed *weighed, uint32_t place,
			     uint32_t *list)
{
	const struct stack *stack = &sides->profile->stacks.at[place];
	const uint32_t *calls = stack_calls(sides->profile, stack);
	uint32_t leaf = HIDDEN;
	size_t count = 0;

	for (size_t i = 0; i < stack->depth; i++) {
		uint32_t name = sides->renamed[calls[i]];

		if (name == HIDDEN)
			continue;
		leaf = name;
		if (weighed[2 * (size_t)name].last_stack != place + 1)
			list[count++] = 2 * name;
		weighed[2 * (size_t)name].last_stack = place + 1;
	}
	if (leaf != HIDDEN)
		list[count++] = 2 * leaf + 1;
	return count;
}

void sides_list_functions(struct sides *sides)
{
	const struct profile *profile = sides->profile;
	struct weighed *weighed = allocate(2 * profile->names.count, sizeof *weighed);
	double whole = 0;
	size_t listed = 0, kept = 0;

	sides->functions.len = 0;
	for (uint32_t place = 0; place < profile->stacks.len; place++) {
		const struct stack *stack = &profile->stacks.at[place];
		uint32_t *list = sides->listed_functions + listed;
		size_t count = list_functions(sides, weighed, place, list);
		double weight = stack->weight.real * part_of_side(sides, stack->run);

		for (size_t i = 0; i < count; i++)
			weighed[list[i]].weight += weight;
		sides->stacks[place] = (struct short_stack){ stack->weight.real, listed,
							     (uint32_t)count, stack->run };
		listed += count;
		whole += weight;
	}
	for (uint32_t i = 0; i < 2 * profile->names.count; i++) {
		if (weighed[i].weight < MAX(sides->terms.floor / 2, whole * least_share))
			continue;
		ARRAY_PUSH(sides->functions, (struct function){ i / 2, i % 2 });
		weighed[i].function = (uint32_t)sides->functions.len;
	}
	for (struct short_stack *stack = sides->stacks; stack < sides->stacks + profile->stacks.len;
	     stack++) {
		const uint32_t *list = functions_of(sides, stack);

		stack->first = kept;
		for (size_t i = 0; i < stack->count; i++)
			if (weighed[list[i]].function > 0)
				sides->listed_functions[kept++] = weighed[list[i]].function - 1;
		stack->count = (uint32_t)(kept - stack->first);
	}
	free(weighed);
}

stack_list all_stacks(const struct sides *sides)
{
	stack_list stacks = { 0 };

	for (uint32_t place = 0; place < sides->profile->stacks.len; place++)
		ARRAY_PUSH(stacks, place);
	return stacks;
}

double keep_passing(const struct sides *sides, stack_list *stacks, size_t function)
{
	double size = 0;
	size_t kept = 0;

	for (size_t i = 0; i < stacks->len; i++) {
		const struct short_stack *stack = &sides->stacks[stacks->at[i]];
		size_t left = stack->count;

		while (left > 0 && functions_of(sides, stack)[left - 1] != function)
			left--;
		if (left == 0)
			continue;
		stacks->at[kept++] = stacks->at[i];
		size += stack->weight * sides->scale[stack->run] * part_of_side(sides, stack->run);
	}
	stacks->len = kept;
	return size;
}

struct sums sums_of(const struct sides *sides, const stack_list *stacks)
{
	struct sums sums = { allocate(sides->runs, sizeof(double)),
			     allocate(sides->functions.len * sides->runs, sizeof(double)),
			     allocate(sides->functions.len, sizeof(double)) };

	for (size_t i = 0; i < stacks->len; i++) {
		const struct short_stack *stack = &sides->stacks[stacks->at[i]];
		const uint32_t *functions = functions_of(sides, stack);

		sums.all[stack->run] += stack->weight;
		for (size_t depth = 0; depth < stack->count; depth++) {
			row_of(sides, &sums, functions[depth])[stack->run] += stack->weight;
			sums.depth[functions[depth]] += stack->weight * (double)depth;
		}
	}
	for (size_t function = 0; function < sides->functions.len; function++) {
		double weight = 0;

		for (size_t run = 0; run < sides->runs; run++)
			weight += row_of(sides, &sums, function)[run];
		sums.depth[function] /= weight > 0 ? weight : 1;
	}
	return sums;
}

void sums_free(struct sums *sums)
{
	free(sums->all);
	free(sums->of_function);
	free(sums->depth);
}

struct change change_of(const struct sides *sides, const double *row)
{
	struct change change = { 0 };
	double squares = 0;

	for (size_t run = 0; run < sides->runs; run++)
		*(run < sides->base_runs ? &change.base : &change.cand) +=
			row[run] * sides->scale[run];
	change.base /= (double)sides->base_runs;
	change.cand /= (double)(sides->runs - sides->base_runs);
	for (size_t run = 0; run < sides->runs; run++) {
		double off = row[run] * sides->scale[run] -
			     (run < sides->base_runs ? change.base : change.cand);

		squares += off * off;
	}
	if (sides->runs > 2)
		change.error =
			sqrt(squares / (double)(sides->runs - 2) *
			     (part_of_side(sides, 0) + part_of_side(sides, sides->runs - 1)));
	return change;
}

struct change change_in(const struct sides *sides, const stack_list *stacks)
{
	struct sums sums = sums_of(sides, stacks);
	struct change change = change_of(sides, sums.all);

	sums_free(&sums);
	return change;
}
