/*
 * A gap is the way from a function that both sides have to the next such, or to the stack's end.
 * If as much weight takes that way as before, the one-sided functions on it explain nothing.
 * Nor do they if they stand between two functions of which the other side calls one from the other.
 */
#include "cmd/stack-diff/moves.h"

/* A JIT inlines a function only after it has run for a while, so a little of it is left. */
static const double remnant = 0.1;

enum { BASE, CAND, BOTH };

#define NOBODY UINT32_MAX
#define SEVERAL (UINT32_MAX - 1)

struct gap {
	double weight[BOTH];
	double filled[BOTH];   /* the weight that passes through one-sided functions */
	uint32_t filler[BOTH]; /* the only such function, NOBODY or SEVERAL */
};

struct moves {
	const struct sides *sides;
	uint8_t *side;   /* by function: which has it */
	bool *is_absent; /* by function: from the other side, without even a remnant */
	bool *has_gap;   /* by function, and then for the root: whether a filled gap starts there */
	double *excess;  /* by function: how much more of its weight has moved than has not */
	struct intern keys;
	ARRAY(struct gap) gaps;
};

enum pass { FIND_GAPS, WEIGH_GAPS, JUDGE_FILLERS };

static void visit_gap(struct moves *moves, enum pass pass, const struct short_stack *stack,
		      const uint32_t ends[2], const uint32_t *fillers, size_t count)
{
	const struct sides *sides = moves->sides;
	struct view key = { (const char *)ends, 2 * sizeof *ends };
	int side = stack->run < sides->base_runs ? BASE : CAND;
	size_t runs = side == BASE ? sides->base_runs : sides->runs - sides->base_runs;
	double weight = stack->weight * sides->scale[stack->run] / (double)runs;

	if (pass == FIND_GAPS && count > 0 && intern_add(&moves->keys, key) == moves->gaps.len) {
		ARRAY_PUSH(moves->gaps, (struct gap){ .filler = { NOBODY, NOBODY } });
		moves->has_gap[ends[0]] = true;
	}

	size_t place = moves->has_gap[ends[0]] ? intern_find(&moves->keys, key) : NOT_FOUND;

	if (pass == FIND_GAPS || place >= moves->gaps.len)
		return;

	struct gap *gap = &moves->gaps.at[place];
	uint32_t *filler = &gap->filler[side];

	if (pass == WEIGH_GAPS) {
		gap->weight[side] += weight;
		gap->filled[side] += count > 0 ? weight : 0;
		for (size_t i = 0; i < count; i++)
			if (moves->side[fillers[i]] == side)
				*filler = *filler == NOBODY || *filler == fillers[i] ? fillers[i]
										     : SEVERAL;
		return;
	}

	double direct_here = gap->weight[side] - gap->filled[side];
	double direct_there = gap->weight[!side] - gap->filled[!side];
	bool is_inlined_there = ends[1] != sides->functions.len &&
				direct_here < remnant * direct_there &&
				direct_there > remnant * gap->filled[side];
	bool has_moved =
		is_inlined_there || gap->weight[side] - gap->weight[!side] < gap->filled[side] / 2;

	for (size_t i = 0; i < count; i++)
		if (moves->side[fillers[i]] == side)
			moves->excess[fillers[i]] += has_moved ? weight : -weight;
}

static void visit_gaps(struct moves *moves, enum pass pass)
{
	const struct sides *sides = moves->sides;
	uint32_t outside = (uint32_t)sides->functions.len;

	for (size_t place = 0; place < sides->profile->stacks.len; place++) {
		const struct short_stack *stack = &sides->stacks[place];
		const uint32_t *functions = functions_of(sides, stack);
		size_t count = stack->count, start = 0;
		uint32_t ends[2] = { outside, outside };

		count -= count > 0 && sides->functions.at[functions[count - 1]].is_own_code;
		for (size_t i = 0; i <= count; i++) {
			if (i < count && moves->side[functions[i]] != BOTH)
				continue;
			ends[0] = ends[1];
			ends[1] = i < count ? functions[i] : outside;
			visit_gap(moves, pass, stack, ends, functions + start, i - start);
			start = i + 1;
		}
	}
}

/* Returns whether any function is on one side only. */
static bool find_one_sided(struct moves *moves)
{
	const struct sides *sides = moves->sides;
	stack_list stacks = all_stacks(sides);
	struct sums sums = sums_of(sides, &stacks);
	bool is_any = false;

	for (size_t function = 0; function < sides->functions.len; function++) {
		struct change change = change_of(sides, row_of(sides, &sums, function));

		moves->side[function] = change.cand < remnant * change.base   ? BASE
					: change.base < remnant * change.cand ? CAND
									      : BOTH;
		moves->is_absent[function] = change.base == 0 || change.cand == 0;
		is_any |=
			moves->side[function] != BOTH && !sides->functions.at[function].is_own_code;
	}
	free(stacks.at);
	sums_free(&sums);
	return is_any;
}

static bool rename_movers(struct sides *sides, const struct moves *moves)
{
	bool has_moved = false;

	for (size_t function = 0; function < sides->functions.len; function++) {
		if (moves->excess[function] > 0) {
			sides->renamed[sides->functions.at[function].name] = HIDDEN;
			has_moved = true;
		}
	}
	/* One function in just the place of another is the same, under a new name. */
	for (size_t i = 0; i < moves->gaps.len; i++) {
		const uint32_t *filler = moves->gaps.at[i].filler;

		if (filler[BASE] >= SEVERAL || filler[CAND] >= SEVERAL ||
		    !moves->is_absent[filler[BASE]] || !moves->is_absent[filler[CAND]])
			continue;

		uint32_t name = sides->functions.at[filler[CAND]].name;

		sides->renamed[sides->functions.at[filler[BASE]].name] = sides->renamed[name] =
			name;
		has_moved = true;
	}
	return has_moved;
}

bool follow_moves(struct sides *sides)
{
	size_t count = sides->functions.len;
	struct moves moves = { sides, allocate(count, sizeof *moves.side),
			       allocate(count, sizeof *moves.is_absent),
			       allocate(count + 1, sizeof *moves.has_gap),
			       .excess = allocate(count, sizeof *moves.excess) };

	if (find_one_sided(&moves))
		for (enum pass pass = FIND_GAPS; pass <= JUDGE_FILLERS; pass++)
			visit_gaps(&moves, pass);

	bool has_moved = rename_movers(sides, &moves);

	free(moves.side);
	free(moves.is_absent);
	free(moves.has_gap);
	free(moves.excess);
	free(moves.gaps.at);
	intern_free(&moves.keys);
	return has_moved;
}
