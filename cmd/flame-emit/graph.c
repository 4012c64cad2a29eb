/*
 * The graph grows from the root, always by the widest frame that is waiting. So the frames that
 * are left out cost nothing, however many a profile has.
 */
#include "cmd/flame-emit/graph.h"

#include "common/base/heap.h"

/* A binary heap of frames, with the widest on top. */
typedef ARRAY(struct frame) frame_queue;

static bool goes_before(const struct frame *a, const struct frame *b)
{
	return a->share != b->share ? a->share > b->share : a->depth < b->depth;
}

static uint32_t name_at(const struct profile *profile, uint32_t stack, uint32_t depth)
{
	return profile->calls.at[profile->stacks.at[stack].first + depth - 1];
}

/* The callee of `parent` that holds the stack `first` and those after it that agree. */
static struct frame gather_child(const struct graph *graph, const struct frame *parent,
				 uint32_t first)
{
	const struct profile *profile = graph->profile;
	struct frame child = { .depth = parent->depth + 1, .first = first, .end = first };
	uint32_t name = name_at(profile, first, child.depth);

	while (child.end < parent->end && name_at(profile, child.end, child.depth) == name) {
		const struct stack *stack = &profile->stacks.at[child.end++];

		child.on[stack->run].weight += stack->weight.real;
	}
	child.share = frame_percent(graph, &child, CANDIDATE);
	if (graph_has_base(graph))
		child.share = MAX(child.share, frame_percent(graph, &child, BASE));
	return child;
}

/* Adds a frame to the graph, and its callees to the queue. */
static void add_frame(struct graph *graph, frame_queue *queue, struct frame frame)
{
	const struct stack *stacks = graph->profile->stacks.at;
	double start[SIDES] = { frame.on[CANDIDATE].start, frame.on[BASE].start };
	uint32_t next = frame.first;

	/* The stacks that end here are sorted first. */
	for (; next < frame.end && stacks[next].depth == frame.depth; next++)
		frame.on[stacks[next].run].self += stacks[next].weight.real;
	while (next < frame.end && frame.depth < MAX_DEPTH) {
		struct frame child = gather_child(graph, &frame, next);

		child.parent = (uint32_t)graph->frames.len;
		for (enum side side = 0; side < SIDES; side++) {
			child.on[side].start = start[side];
			start[side] += child.on[side].weight;
		}
		HEAP_PUSH(*queue, goes_before, child);
		next = child.end;
	}
	if (next < frame.end)
		graph->is_partial = true;
	ARRAY_PUSH(graph->frames, frame);
}

struct graph graph_build(struct profile *profile)
{
	struct graph graph = { .profile = profile };
	struct frame root = { .end = (uint32_t)profile->stacks.len };
	frame_queue queue = { 0 };

	profile_sort(profile);
	for (enum side side = 0; side < SIDES; side++)
		root.on[side].weight = profile_total(profile, side);
	add_frame(&graph, &queue, root);
	while (queue.len > 0 && graph.frames.len < MAX_FRAMES) {
		struct frame widest = queue.at[0];

		HEAP_DROP(queue, goes_before);
		add_frame(&graph, &queue, widest);
	}
	if (queue.len > 0)
		graph.is_partial = true;
	free(queue.at);
	return graph;
}

struct view frame_name(const struct graph *graph, const struct frame *frame)
{
	const struct profile *profile = graph->profile;

	if (frame->depth == 0)
		return VIEW("all");
	return profile_name(profile, name_at(profile, frame->first, frame->depth));
}

double frame_percent(const struct graph *graph, const struct frame *frame, enum side side)
{
	return frame->on[side].weight / profile_total(graph->profile, side) * 100;
}
