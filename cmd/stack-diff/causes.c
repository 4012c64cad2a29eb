/*
 * First the stacks that changed are found, and then their name. A change is strongest where it is
 * large for the weight that it is spread over, so the search starts at the mark where that is so.
 * It narrows for as long as a good part of the stacks did not follow the change.
 */
#include "cmd/stack-diff/causes.h"

#include <math.h>

#include "common/profile/names.h"

/* Shares of a set of stacks. */
static const double nearly_all = 0.9, good_part = 0.15;

static double strength_of(const struct study *study, struct change change)
{
	double size = fabs(delta_of(change)), sure = size - doubt_of(study, change);

	return sure > 0 && size > margin_of(study, change) ? sure * sure / size_of(change) : 0;
}

/* With `within`, only marks that hold a part of that change, and more densely. */
static size_t strongest_mark(const struct study *study, const struct sums *sums,
			     const struct change *within)
{
	size_t best = NOT_FOUND;
	double most = 0;

	for (size_t mark = 0; mark < study->marks.len; mark++) {
		struct change change = change_of(study, row_of(study, sums, mark));
		double strength = strength_of(study, change);

		if (strength <= most)
			continue;
		if (within &&
		    (size_of(change) >= nearly_all * size_of(*within) ||
		     delta_of(change) / delta_of(*within) <= size_of(change) / size_of(*within)))
			continue;
		best = mark;
		most = strength;
	}
	return best;
}

/* Whether a good part of the whole surely had less than half of its due of the change. */
static bool lags(struct change part, struct change whole)
{
	double share = size_of(part) / size_of(whole);
	double due = fabs(delta_of(whole)) * share;
	double got = delta_of(whole) > 0 ? delta_of(part) : -delta_of(part);

	return share >= good_part && got + 2 * part.error < due / 2;
}

static bool is_uneven(const struct study *study, const struct sums *sums, struct change whole)
{
	double *others = allocate(study->runs, sizeof *others);
	bool has_lag = false;

	for (size_t mark = 0; mark < study->marks.len && !has_lag; mark++) {
		const double *row = row_of(study, sums, mark);

		for (size_t run = 0; run < study->runs; run++)
			others[run] = sums->all[run] - row[run];
		has_lag =
			lags(change_of(study, row), whole) || lags(change_of(study, others), whole);
	}
	free(others);
	return has_lag;
}

static item_list copy_of(const item_list *items)
{
	item_list copy = { allocate(items->len, sizeof *items->at), items->len, items->len };

	memcpy(copy.at, items->at, items->len * sizeof *items->at);
	return copy;
}

/* The sums of the stacks that changed alike, among those with the mark. */
static struct sums narrow(const struct study *study, const item_list *open, size_t mark)
{
	item_list items = copy_of(open);

	for (;;) {
		keep_marked(study, &items, mark);

		struct sums sums = sums_of(study, &items);
		struct change whole = change_of(study, sums.all);

		mark = is_uneven(study, &sums, whole) ? strongest_mark(study, &sums, &whole)
						      : NOT_FOUND;
		if (mark == NOT_FOUND) {
			free(items.at);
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
 * Goes up the marks that the changed stacks share, from the innermost, until these tell them from
 * all other stacks. A leaf that others call too does not; the caller that calls it more does.
 */
static size_t name_cause(const struct study *study, const struct sums *changed, struct cause *cause)
{
	double size = size_of(change_of(study, changed->all));
	item_list shared = { 0 };
	size_t mark = 0;

	for (uint32_t i = 0; i < study->marks.len; i++)
		if (size_of(change_of(study, row_of(study, changed, i))) >= nearly_all * size)
			ARRAY_PUSH(shared, i);
	if (shared.len > 0)
		qsort_r(shared.at, shared.len, sizeof *shared.at, compare_depths, changed->depth);
	for (size_t i = 0; i < shared.len; i++) {
		cause->callee = i > 0 ? cause->name
				: study->marks.at[shared.at[i]].is_self
					? study->marks.at[shared.at[i]].name
					: HIDDEN;
		mark = shared.at[i];
		cause->name = study->marks.at[mark].name;
		if (keep_marked(study, &cause->items, mark) * (1 - good_part) <= size &&
		    !is_unnamed(profile_name(study->profile, cause->name)))
			break;
	}
	free(shared.at);
	return mark;
}

/* Both lists are in order. */
static void remove_items(item_list *items, const item_list *part)
{
	size_t kept = 0, next = 0;

	for (size_t i = 0; i < items->len; i++) {
		if (next < part->len && part->at[next] == items->at[i])
			next++;
		else
			items->at[kept++] = items->at[i];
	}
	items->len = kept;
}

/*
 * A part of a function stands for all of it if it is nearly all; or if the rest changed the other
 * way, as when a callee is inlined here and not elsewhere.
 */
static void widen(const struct study *study, const item_list *open, size_t mark,
		  struct cause *cause)
{
	item_list all = all_items(study), items = copy_of(open);

	keep_marked(study, &items, mark);
	keep_marked(study, &all, mark);

	struct change left = change_in(study, &items), whole = change_in(study, &all);
	/* An earlier cause may be where the weight came from, but is not blamed twice. */
	struct change least = fabs(delta_of(whole)) < fabs(delta_of(left)) ? whole : left;
	bool has_moved = cause->callee != HIDDEN &&
			 size_of(cause->change) < nearly_all * size_of(least) &&
			 delta_of(least) / delta_of(cause->change) < 0.5;

	free(all.at);
	if (has_moved || size_of(cause->change) >= nearly_all * size_of(left)) {
		cause->callee = HIDDEN;
		cause->change = has_moved ? least : left;
		cause->items.len =
			items.len; /* it began as a copy of `open`, and so has the room */
		memcpy(cause->items.at, items.at, items.len * sizeof *items.at);
	}
	free(items.at);
}

bool take_cause(const struct study *study, item_list *open, struct cause *cause)
{
	struct sums sums = sums_of(study, open);
	size_t mark = strongest_mark(study, &sums, NULL);

	sums_free(&sums);
	if (mark == NOT_FOUND)
		return false;
	sums = narrow(study, open, mark);
	*cause = (struct cause){ .items = copy_of(open) };
	mark = name_cause(study, &sums, cause);
	sums_free(&sums);
	cause->change = change_in(study, &cause->items);
	/* A function's mark comes just before that of its own code. */
	widen(study, open, mark - study->marks.at[mark].is_self, cause);
	remove_items(open, &cause->items);
	return true;
}
