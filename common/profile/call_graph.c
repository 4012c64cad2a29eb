#include "common/profile/call_graph.h"

#include <math.h>

/* A path with less of the whole is not followed, which bounds the number of stacks. */
static const double least_share = 2e-5;

enum { MAX_PATH_DEPTH = 1000, MAX_STEPS = 2000000 };

struct function {
	struct cost *costs, *end;
	double called;               /* what its callers spent in it */
	const struct cost *heaviest; /* of those calls */
	enum { UNSEEN, OPEN, CLOSED } state;
};

struct graph {
	struct import *import;
	struct imported_sample sample;
	struct function *functions;
	struct cost *costs;
	uint64_t *delivered; /* by cost */
	double least;
	size_t steps; /* that are left, in case the costs contradict each other */
};

static int compare_costs(const void *left, const void *right)
{
	const struct cost *a = left, *b = right;

	if (a->function != b->function)
		return ORDER(a->function, b->function);
	if (a->amount != b->amount)
		return ORDER(b->amount, a->amount);
	return a->frame != b->frame ? ORDER(a->frame, b->frame) : ORDER(a->callee, b->callee);
}

/* Drops the calls that close a cycle, as the outer call holds their cost, and counts the others. */
// NOLINTNEXTLINE(misc-no-recursion)
static void count_calls(struct graph *graph, struct function *function, size_t depth)
{
	function->state = OPEN;
	for (struct cost *cost = function->costs; cost < function->end; cost++) {
		if (cost->callee == OWN_COST)
			continue;

		struct function *callee = &graph->functions[cost->callee];

		if (callee->state == OPEN || depth == MAX_PATH_DEPTH)
			cost->amount = 0;
		if (cost->amount == 0)
			continue;
		callee->called += (double)cost->amount;
		if (!callee->heaviest || cost->amount > callee->heaviest->amount)
			callee->heaviest = cost;
		if (callee->state == UNSEEN)
			count_calls(graph, callee, depth + 1);
	}
	function->state = CLOSED;
}

static void deliver(struct graph *graph, const struct cost *cost, uint64_t amount)
{
	graph->delivered[cost - graph->costs] += amount;
	graph->sample.period = number_of_integer(amount);
	if (amount > 0)
		import_deliver(graph->import, &graph->sample);
}

static uint64_t left_of(const struct graph *graph, const struct cost *cost)
{
	return cost->amount - graph->delivered[cost - graph->costs];
}

/* The stack leads to the function, and accounts for that share of it. */
// NOLINTNEXTLINE(misc-no-recursion)
static void follow(struct graph *graph, const struct function *function, double share)
{
	for (const struct cost *cost = function->costs; cost < function->end && graph->steps > 0;
	     cost++) {
		double amount = share * (double)cost->amount;

		if (amount < graph->least)
			continue;
		graph->steps--;
		import_push(graph->import, cost->frame);
		if (cost->callee == OWN_COST)
			deliver(graph, cost,
				amount < (double)left_of(graph, cost) ? (uint64_t)round(amount)
								      : left_of(graph, cost));
		else if (graph->import->stack.len < MAX_PATH_DEPTH)
			follow(graph, &graph->functions[cost->callee],
			       amount / graph->functions[cost->callee].called);
		graph->import->stack.len--;
	}
}

/* What no path has taken goes under the heaviest callers. */
static void deliver_rest(struct graph *graph, const struct cost *own)
{
	struct import *import = graph->import;

	for (const struct cost *cost = own; cost && import->stack.len < MAX_PATH_DEPTH;
	     cost = graph->functions[cost->function].heaviest)
		import_push(import, cost->frame);
	import_reverse(import);
	deliver(graph, own, left_of(graph, own));
	import->stack.len = 0;
}

/* Cycles are best cut as seen from the roots, so functions that nobody calls go first. */
static void count_all_calls(struct graph *graph, size_t count, size_t functions)
{
	bool *is_called = allocate(functions, sizeof *is_called);

	for (const struct cost *cost = graph->costs; cost < graph->costs + count; cost++)
		if (cost->callee != OWN_COST && cost->callee != cost->function)
			is_called[cost->callee] = true;
	for (size_t pass = 0; pass < 2; pass++)
		for (size_t i = 0; i < functions; i++)
			if (graph->functions[i].state == UNSEEN && (pass > 0 || !is_called[i]))
				count_calls(graph, &graph->functions[i], 0);
	free(is_called);
}

void deliver_call_graph(struct import *import, struct imported_sample sample, struct cost *costs,
			size_t count, size_t functions)
{
	struct graph graph = { import,
			       sample,
			       allocate(functions, sizeof *graph.functions),
			       costs,
			       .delivered = allocate(count, sizeof *graph.delivered),
			       .steps = MAX_STEPS };

	qsort(costs, count, sizeof *costs, compare_costs);
	for (struct cost *cost = costs; cost < costs + count; cost++) {
		struct function *function = &graph.functions[cost->function];

		function->costs = function->costs ? function->costs : cost;
		function->end = cost + 1;
		graph.least += cost->callee == OWN_COST ? least_share * (double)cost->amount : 0;
	}
	count_all_calls(&graph, count, functions);
	for (size_t i = 0; i < functions && graph.least > 0; i++)
		if (!graph.functions[i].heaviest)
			follow(&graph, &graph.functions[i], 1);
	for (const struct cost *cost = costs; cost < costs + count; cost++)
		if (cost->callee == OWN_COST && left_of(&graph, cost) > 0)
			deliver_rest(&graph, cost);
	free(graph.functions);
	free(graph.delivered);
}
