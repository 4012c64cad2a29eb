#include "common/history/commit_order.h"

#include <inttypes.h>

#include "common/base/heap.h"
#include "common/base/text.h"

struct succession {
	uint32_t earlier, later;
	const char *file;
	uint64_t line;
	const struct succession *sibling; /* the next with the same `earlier` */
};

struct node {
	const struct succession *first;
	size_t waiting; /* for this many earlier commits to get their place */
};

void commit_order_add(struct commit_order *order, uint32_t earlier, uint32_t later,
		      const char *file, uint64_t line)
{
	uint64_t pair = (uint64_t)earlier << 32 | later;

	if (intern_add(&order->pairs, KEY_OF(pair)) == order->successions.len)
		ARRAY_PUSH(order->successions,
			   (struct succession){ earlier, later, file, line, NULL });
}

/* Of the commits without a place, the first that was seen waits for one that was seen later. */
static _Noreturn void refuse_circle(const struct commit_order *order, const struct node *nodes,
				    const char *column)
{
	const struct succession *culprit = order->successions.at;
	uint32_t commit = 0;

	while (nodes[commit].waiting == 0)
		commit++;
	while (culprit->later != commit || nodes[culprit->earlier].waiting == 0)
		culprit++;
	die("%s:%" PRIu64 ": %s %s appears in two places: here after %s, and also earlier; give "
	    "the rows oldest first, as tsv-sort can, with those of one %s together",
	    culprit->file, culprit->line, column, quoted(intern_key(&order->names, commit)),
	    quoted(intern_key(&order->names, culprit->earlier)), column);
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

/* Kahn's topological sort. */
void commit_order_settle(struct commit_order *order, const char *column)
{
	size_t count = order->names.count;
	struct node *nodes = allocate(count, sizeof *nodes);
	ARRAY(uint32_t) ready = { 0 };

	order->places = allocate(count, sizeof *order->places);
	order->commits = allocate(count, sizeof *order->commits);
	for (size_t i = 0; i < order->successions.len; i++) {
		struct succession *step = &order->successions.at[i];

		step->sibling = nodes[step->earlier].first;
		nodes[step->earlier].first = step;
		nodes[step->later].waiting++;
	}
	for (uint32_t commit = 0; commit < count; commit++)
		if (nodes[commit].waiting == 0)
			HEAP_PUSH(ready, is_seen_first, commit);
	for (uint32_t place = 0; place < count; place++) {
		if (ready.len == 0)
			refuse_circle(order, nodes, column);

		uint32_t commit = order->commits[place] = ready.at[0];

		HEAP_DROP(ready, is_seen_first);
		order->places[commit] = place;
		for (const struct succession *step = nodes[commit].first; step;
		     step = step->sibling)
			if (--nodes[step->later].waiting == 0)
				HEAP_PUSH(ready, is_seen_first, step->later);
	}
	warn_if_falling(order, column);
	free(ready.at);
	free(nodes);
}

void commit_order_free(struct commit_order *order)
{
	intern_free(&order->names);
	intern_free(&order->pairs);
	free(order->successions.at);
	free(order->places);
	free(order->commits);
}
