#include "cmd/stack-diff/study.h"

#include <math.h>

/* However low the floor, lighter functions get no mark. That bounds the number of marks. */
static const double least_share = 1e-4;

/* The share of its side's mean run that one run makes up. */
static double part_of_side(const struct study *study, size_t run)
{
	return 1.0 /
	       (double)(run < study->base_runs ? study->base_runs : study->runs - study->base_runs);
}

struct study study_start(const struct profile *profile, size_t base_runs, struct terms terms)
{
	struct study study = { profile, profile->runs.len, base_runs, .terms = terms, .drift = 1 };

	study.items = allocate(profile->stacks.len, sizeof *study.items);
	study.marked = allocate(profile->calls.len + profile->stacks.len, sizeof *study.marked);
	study.renamed = allocate(profile->names.count, sizeof *study.renamed);
	study.scale = allocate(study.runs, sizeof *study.scale);
	for (uint32_t name = 0; name < profile->names.count; name++)
		study.renamed[name] = name;
	for (size_t run = 0; run < study.runs; run++)
		study.scale[run] = 1;
	study_mark(&study);
	return study;
}

/* For each name: first the function as a whole, and then its own code. */
struct candidate {
	double weight;
	uint32_t last_stack; /* from 1, so that recursion counts once */
	uint32_t mark;       /* from 1 */
};

/* Lists the stack's candidates in the order of its marks. */
static size_t list_candidates(const struct study *study, struct candidate *candidates,
			      uint32_t place, uint32_t *list)
{
	const struct stack *stack = &study->profile->stacks.at[place];
	const uint32_t *calls = stack_calls(study->profile, stack);
	uint32_t leaf = HIDDEN;
	size_t count = 0;

	for (size_t i = 0; i < stack->depth; i++) {
		uint32_t name = study->renamed[calls[i]];

		if (name == HIDDEN)
			continue;
		leaf = name;
		if (candidates[2 * (size_t)name].last_stack != place + 1)
			list[count++] = 2 * name;
		candidates[2 * (size_t)name].last_stack = place + 1;
	}
	if (leaf != HIDDEN)
		list[count++] = 2 * leaf + 1;
	return count;
}

void study_mark(struct study *study)
{
	const struct profile *profile = study->profile;
	struct candidate *candidates = allocate(2 * profile->names.count, sizeof *candidates);
	double whole = 0;
	size_t listed = 0, kept = 0;

	study->marks.len = 0;
	for (uint32_t place = 0; place < profile->stacks.len; place++) {
		const struct stack *stack = &profile->stacks.at[place];
		uint32_t *list = study->marked + listed;
		size_t count = list_candidates(study, candidates, place, list);
		double weight = stack->weight.real * part_of_side(study, stack->run);

		for (size_t i = 0; i < count; i++)
			candidates[list[i]].weight += weight;
		study->items[place] =
			(struct item){ stack->weight.real, listed, (uint32_t)count, stack->run };
		listed += count;
		whole += weight;
	}
	for (uint32_t i = 0; i < 2 * profile->names.count; i++) {
		if (candidates[i].weight < MAX(study->terms.floor / 2, whole * least_share))
			continue;
		ARRAY_PUSH(study->marks, (struct mark){ i / 2, i % 2 });
		candidates[i].mark = (uint32_t)study->marks.len;
	}
	for (struct item *item = study->items; item < study->items + profile->stacks.len; item++) {
		const uint32_t *list = marks_of(study, item);

		item->first = kept;
		for (size_t i = 0; i < item->count; i++)
			if (candidates[list[i]].mark > 0)
				study->marked[kept++] = candidates[list[i]].mark - 1;
		item->count = (uint32_t)(kept - item->first);
	}
	free(candidates);
}

void study_free(struct study *study)
{
	free(study->renamed);
	free(study->marks.at);
	free(study->marked);
	free(study->items);
	free(study->scale);
}

item_list all_items(const struct study *study)
{
	item_list items = { 0 };

	for (uint32_t place = 0; place < study->profile->stacks.len; place++)
		ARRAY_PUSH(items, place);
	return items;
}

double keep_marked(const struct study *study, item_list *items, size_t mark)
{
	double size = 0;
	size_t kept = 0;

	for (size_t i = 0; i < items->len; i++) {
		const struct item *item = &study->items[items->at[i]];
		size_t left = item->count;

		while (left > 0 && marks_of(study, item)[left - 1] != mark)
			left--;
		if (left == 0)
			continue;
		items->at[kept++] = items->at[i];
		size += item->weight * study->scale[item->run] * part_of_side(study, item->run);
	}
	items->len = kept;
	return size;
}

struct sums sums_of(const struct study *study, const item_list *items)
{
	struct sums sums = { allocate(study->runs, sizeof(double)),
			     allocate(study->marks.len * study->runs, sizeof(double)),
			     allocate(study->marks.len, sizeof(double)) };

	for (size_t i = 0; i < items->len; i++) {
		const struct item *item = &study->items[items->at[i]];
		const uint32_t *marks = marks_of(study, item);

		sums.all[item->run] += item->weight;
		for (size_t depth = 0; depth < item->count; depth++) {
			row_of(study, &sums, marks[depth])[item->run] += item->weight;
			sums.depth[marks[depth]] += item->weight * (double)depth;
		}
	}
	for (size_t mark = 0; mark < study->marks.len; mark++) {
		double weight = 0;

		for (size_t run = 0; run < study->runs; run++)
			weight += row_of(study, &sums, mark)[run];
		sums.depth[mark] /= weight > 0 ? weight : 1;
	}
	return sums;
}

void sums_free(struct sums *sums)
{
	free(sums->all);
	free(sums->of_mark);
	free(sums->depth);
}

struct change change_of(const struct study *study, const double *row)
{
	struct change change = { 0 };
	double squares = 0;

	for (size_t run = 0; run < study->runs; run++)
		*(run < study->base_runs ? &change.base : &change.cand) +=
			row[run] * study->scale[run];
	change.base /= (double)study->base_runs;
	change.cand /= (double)(study->runs - study->base_runs);
	for (size_t run = 0; run < study->runs; run++) {
		double off = row[run] * study->scale[run] -
			     (run < study->base_runs ? change.base : change.cand);

		squares += off * off;
	}
	if (study->runs > 2)
		change.error =
			sqrt(squares / (double)(study->runs - 2) *
			     (part_of_side(study, 0) + part_of_side(study, study->runs - 1)));
	return change;
}

struct change change_in(const struct study *study, const item_list *items)
{
	struct sums sums = sums_of(study, items);
	struct change change = change_of(study, sums.all);

	sums_free(&sums);
	return change;
}
