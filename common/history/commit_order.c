#include "common/history/commit_order.h"

#include "common/base/heap.h"
#include "common/base/text.h"

struct succession {
	uint32_t earlier, later;
	const struct succession *sibling; /* the next with the same `earlier` */
};

struct node {
	const struct succession *first;
	size_t waiting; /* for this many earlier commits to get their place */
	bool is_placed;
};

typedef ARRAY(uint32_t) commit_heap;

void commit_order_add(struct commit_order *order, uint32_t earlier, uint32_t later)
{
	uint64_t pair = (uint64_t)earlier << 32 | later;

	MAP_ADD(order->successions, KEY_OF(pair), (struct succession){ earlier, later, NULL });
}

static bool is_seen_first(const uint32_t *a, const uint32_t *b)
{
	return *a < *b;
}

/* Build numbers and dates tell their own order, which `ls -t` or a glob may not have kept. */
static void warn_if_falling(const struct commit_order *order, const char *column)
{
	const char *last = "", *high = NULL, *low = NULL;

	for (size_t place = 0; place < order->names.count; place++) {
		struct view name = intern_key(&order->names, order->commits[place]);

		if (strspn(name.at, "0123456789-:TZ ") < name.len)
			return;
		if (!high && strverscmp(last, name.at) > 0) {
			high = last;
			low = name.at;
		}
		last = name.at;
	}
	if (high)
		warning("%s %s comes after %s; if the rows are not oldest first, a regression may "
			"read as an improvement (see tsv-sort)",
			column, quoted(view_of(low)), quoted(view_of(high)));
}

/* Takes off the first commit that has no place yet. False if there is none. */
static bool take_unplaced(commit_heap *heap, const struct node *nodes, uint32_t *commit)
{
	while (heap->len > 0) {
		*commit = heap->at[0];
		HEAP_DROP(*heap, is_seen_first);
		if (!nodes[*commit].is_placed)
			return true;
	}
	return false;
}

/*
 * Kahn's topological sort. A rerun makes a circle, in which no commit is ready. The sort then goes
 * on with one that follows a commit that has its place, or failing that with the first of all.
 */
void commit_order_settle(struct commit_order *order, const char *column)
{
	size_t count = order->names.count;
	struct node *nodes = allocate(count, sizeof *nodes);
	commit_heap ready = { 0 }, reached = { 0 };
	size_t circles = 0;

	order->places = allocate(count, sizeof *order->places);
	order->commits = allocate(count, sizeof *order->commits);
	FOR_EACH (step, order->successions) {
		step->sibling = nodes[step->earlier].first;
		nodes[step->earlier].first = step;
		nodes[step->later].waiting++;
	}
	for (uint32_t commit = 0; commit < count; commit++)
		if (nodes[commit].waiting == 0)
			HEAP_PUSH(ready, is_seen_first, commit);
	for (uint32_t place = 0, first = 0, commit; place < count; place++) {
		while (nodes[first].is_placed)
			first++;
		if (!take_unplaced(&ready, nodes, &commit)) {
			if (!take_unplaced(&reached, nodes, &commit))
				commit = first;
			if (circles++ == 0)
				warning("%s %s appears in two places; the later rows count as a "
					"rerun",
					column, quoted(intern_key(&order->names, commit)));
		}
		order->commits[place] = commit;
		order->places[commit] = place;
		nodes[commit].is_placed = true;
		for (const struct succession *step = nodes[commit].first; step;
		     step = step->sibling) {
			commit_heap *heap = --nodes[step->later].waiting == 0 ? &ready : &reached;

			HEAP_PUSH(*heap, is_seen_first, step->later);
		}
	}
	warn_if_falling(order, column);
}
