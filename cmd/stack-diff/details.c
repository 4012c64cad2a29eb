#include "cmd/stack-diff/details.h"

#include <ctype.h>

/* A caller with this much of the weight is named alone, and so many callees explain a change. */
static const double main_share = 0.75;

enum { MAX_BENEATH = 3 };

/* The nearest frame with a name above the function, or HIDDEN. */
static uint32_t caller_in(const struct sides *sides, const struct stack *stack, uint32_t name)
{
	const uint32_t *calls = stack_calls(sides->profile, stack);
	size_t place = 0;

	while (place < stack->depth && sides->renamed[calls[place]] != name)
		place++;
	while (place-- > 0)
		if (!is_unnamed(profile_name(sides->profile, calls[place])))
			return calls[place];
	return HIDDEN;
}

/* It looks at the side where the function is heavier. */
uint32_t find_caller(const struct sides *sides, const struct cause *cause, size_t *others)
{
	double *weights = allocate(sides->profile->names.count, sizeof *weights);
	uint32_t best = HIDDEN;
	size_t callers = 0;
	double sum = 0;

	for (size_t i = 0; i < cause->stacks.len; i++) {
		const struct stack *stack = &sides->profile->stacks.at[cause->stacks.at[i]];
		uint32_t caller = caller_in(sides, stack, cause->name);

		if (caller == HIDDEN ||
		    (stack->run < sides->base_runs) == (delta_of(cause->change) > 0))
			continue;
		callers += weights[caller] == 0;
		weights[caller] += stack->weight.real;
		sum += stack->weight.real;
		if (best == HIDDEN || weights[caller] > weights[best])
			best = caller;
	}

	*others = best == HIDDEN || weights[best] >= main_share * sum ? 0 : callers - 1;
	free(weights);
	return best;
}

/* What a stack adds to the change, which is positive if it goes the cause's way. */
static double part_in(const struct sides *sides, const struct cause *cause,
		      const struct stack *stack)
{
	bool is_cand = stack->run >= sides->base_runs;
	double weight =
		stack->weight.real * sides->scale[stack->run] * part_of_side(sides, stack->run);

	return is_cand == (delta_of(cause->change) > 0) ? weight : -weight;
}

/* The place of the largest, or NOT_FOUND if none is positive. */
static size_t largest_of(const double *parts, size_t count)
{
	size_t best = NOT_FOUND;

	for (size_t i = 0; i < count; i++)
		if (parts[i] > (best == NOT_FOUND ? 0 : parts[best]))
			best = i;
	return best;
}

/* The source of the function's innermost frame in the stack. */
static struct view source_in(const struct sides *sides, const struct stack *stack, uint32_t name)
{
	for (size_t call = stack->first + stack->depth; call-- > stack->first;)
		if (sides->renamed[sides->profile->calls.at[call]] == name)
			return frame_at(sides->profile, call).source;
	return VIEW("");
}

/* Without debug information a source is the unit's name: a file in C, but app.1f-cgu.0 in Rust. */
static bool is_file(struct view source)
{
	struct view ending = view_last_field(source, '.');

	return view_find(source, ":") || view_find(source, "/") ||
	       (ending.len < source.len && ending.len > 0 && !isdigit((unsigned char)*ending.at));
}

/*
 * Lines may have moved, and then the base's weight is elsewhere and the heaviest line wins. The
 * line is the candidate's, if that has the function.
 */
struct view find_source(const struct sides *sides, const struct cause *cause,
			const struct owners *owners)
{
	struct intern numbers = { 0 };
	ARRAY(double) parts = { 0 };
	ARRAY(struct view) sources = { 0 };
	bool is_shrunk = delta_of(cause->change) < 0 && cause->change.cand > 0;

	for (size_t i = 0; i < cause->stacks.len; i++) {
		const struct stack *stack = &sides->profile->stacks.at[cause->stacks.at[i]];
		struct view source = within_checkout(owners, source_in(sides, stack, cause->name));
		double part = part_in(sides, cause, stack);

		if (!is_file(source))
			continue;

		size_t place = intern_add(&numbers, source);

		if (place >= parts.len) {
			ARRAY_PUSH(parts, 0);
			ARRAY_PUSH(sources, source);
		}
		parts.at[place] += is_shrunk ? MAX(-part, 0) : part;
	}

	size_t best = largest_of(parts.at, parts.len);
	struct view source = best >= sources.len ? VIEW("") : sources.at[best];

	intern_free(&numbers);
	free(parts.at);
	free(sources.at);
	return source;
}

void add_beneath(struct buf *to, const struct sides *sides, const struct cause *cause,
		 const struct trimmed *trimmed)
{
	size_t names = sides->profile->names.count, count = 0, listed[MAX_BENEATH];
	double *parts = allocate(names, sizeof *parts), all = 0, explained = 0;

	for (size_t i = 0; i < cause->stacks.len; i++) {
		uint32_t place = cause->stacks.at[i], name = trimmed[place].beneath;

		if (name == NO_NAME)
			continue;

		double part = part_in(sides, cause, &sides->profile->stacks.at[place]);

		parts[name] += part;
		all += part;
	}
	while (all > fabs(delta_of(cause->change)) / 2 && explained < main_share * all &&
	       count < MAX_BENEATH) {
		size_t name = largest_of(parts, names);

		if (name == NOT_FOUND)
			break;
		explained += parts[name];
		parts[name] = 0;
		listed[count++] = name;
	}
	for (size_t i = 0; i < count; i++) {
		buf_separate(to, i + 1 == count ? " and " : ", ");
		buf_add(to, profile_name(sides->profile, listed[i]));
	}
	free(parts);
}

bool is_users(const struct sides *sides, const struct cause *cause, const struct trimmed *trimmed)
{
	double excess = 0;

	for (size_t i = 0; i < cause->stacks.len; i++)
		excess += sides->stacks[cause->stacks.at[i]].weight *
			  (trimmed[cause->stacks.at[i]].is_users ? 1 : -1);
	return excess > 0;
}
