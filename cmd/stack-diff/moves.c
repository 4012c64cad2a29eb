/*
 * A gap is the way from a function that both sides have to the next such, or to the stack's end.
 * If as much weight takes that way as before, the one-sided functions on it explain nothing.
 */
#include "cmd/stack-diff/moves.h"

enum { BASE, CAND, BOTH };

#define NOBODY UINT32_MAX
#define SEVERAL (UINT32_MAX - 1)

struct gap {
	double weight[BOTH];
	double filled[BOTH];   /* the weight that passes through one-sided functions */
	uint32_t filler[BOTH]; /* the mark of the only such function, NOBODY or SEVERAL */
};

struct moves {
	const struct study *study;
	uint8_t *side;  /* by mark: which has it */
	bool *has_gap;  /* by mark, and then for the root: whether a filled gap starts there */
	double *excess; /* by mark: how much more of its weight has moved than has not */
	struct intern keys;
	ARRAY(struct gap) gaps;
};

enum pass { FIND_GAPS, WEIGH_GAPS, JUDGE_FILLERS };

static void visit_gap(struct moves *moves, enum pass pass, const struct item *item,
		      const uint32_t ends[2], const uint32_t *fillers, size_t count)
{
	const struct study *study = moves->study;
	struct view key = { (const char *)ends, 2 * sizeof *ends };
	int side = item->run < study->base_runs ? BASE : CAND;
	size_t runs = side == BASE ? study->base_runs : study->runs - study->base_runs;
	double weight = item->weight * study->scale[item->run] / (double)runs;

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
			*filler = *filler == NOBODY || *filler == fillers[i] ? fillers[i] : SEVERAL;
		return;
	}

	bool has_moved = gap->weight[side] - gap->weight[!side] < gap->filled[side] / 2;

	for (size_t i = 0; i < count; i++)
		moves->excess[fillers[i]] += has_moved ? weight : -weight;
}

static void visit_gaps(struct moves *moves, enum pass pass)
{
	const struct study *study = moves->study;
	uint32_t outside = (uint32_t)study->marks.len;

	for (size_t place = 0; place < study->profile->stacks.len; place++) {
		const struct item *item = &study->items[place];
		const uint32_t *marks = marks_of(study, item);
		size_t count = item->count, start = 0;
		uint32_t ends[2] = { outside, outside };

		count -= count > 0 && study->marks.at[marks[count - 1]].is_self;
		for (size_t i = 0; i <= count; i++) {
			if (i < count && moves->side[marks[i]] != BOTH)
				continue;
			ends[0] = ends[1];
			ends[1] = i < count ? marks[i] : outside;
			visit_gap(moves, pass, item, ends, marks + start, i - start);
			start = i + 1;
		}
	}
}

/* Returns whether any function is on one side only. */
static bool find_sides(struct moves *moves)
{
	const struct study *study = moves->study;
	item_list items = all_items(study);
	struct sums sums = sums_of(study, &items);
	bool is_any = false;

	for (size_t mark = 0; mark < study->marks.len; mark++) {
		struct change change = change_of(study, row_of(study, &sums, mark));

		moves->side[mark] = change.cand == 0 ? BASE : change.base == 0 ? CAND : BOTH;
		is_any |= moves->side[mark] != BOTH && !study->marks.at[mark].is_self;
	}
	free(items.at);
	sums_free(&sums);
	return is_any;
}

static bool rename_movers(struct study *study, const struct moves *moves)
{
	bool has_moved = false;

	for (size_t mark = 0; mark < study->marks.len; mark++) {
		if (moves->excess[mark] > 0) {
			study->renamed[study->marks.at[mark].name] = HIDDEN;
			has_moved = true;
		}
	}
	/* One function in just the place of another is the same, under a new name. */
	for (size_t i = 0; i < moves->gaps.len; i++) {
		const uint32_t *filler = moves->gaps.at[i].filler;

		if (filler[BASE] >= SEVERAL || filler[CAND] >= SEVERAL)
			continue;

		uint32_t name = study->marks.at[filler[CAND]].name;

		study->renamed[study->marks.at[filler[BASE]].name] = study->renamed[name] = name;
		has_moved = true;
	}
	return has_moved;
}

bool follow_moves(struct study *study)
{
	size_t count = study->marks.len;
	struct moves moves = { study, allocate(count, sizeof *moves.side),
			       allocate(count + 1, sizeof *moves.has_gap),
			       .excess = allocate(count, sizeof *moves.excess) };

	if (find_sides(&moves))
		for (enum pass pass = FIND_GAPS; pass <= JUDGE_FILLERS; pass++)
			visit_gaps(&moves, pass);

	bool has_moved = rename_movers(study, &moves);

	free(moves.side);
	free(moves.has_gap);
	free(moves.excess);
	free(moves.gaps.at);
	intern_free(&moves.keys);
	return has_moved;
}
