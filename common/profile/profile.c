#include "common/profile/profile.h"

enum unit profile_unit(const struct profile *profile)
{
	for (size_t i = 1; i < profile->runs.len; i++)
		if (profile->runs.at[i].unit != profile->runs.at[0].unit)
			return UNIT_NONE;
	return profile->runs.len > 0 ? profile->runs.at[0].unit : UNIT_NONE;
}

/* The ranks of a stack's next few names, so that sorting need not visit the stack. */
struct entry {
	uint64_t ranks;
	uint32_t place;
};

/* Entries whose stacks agree above that depth. */
struct range {
	size_t start, end, depth;
};

static int compare_names(const void *left, const void *right, void *profile)
{
	return view_compare(profile_name(profile, *(const uint32_t *)left),
			    profile_name(profile, *(const uint32_t *)right));
}

/* For each name, its place in their order, from 1. */
static uint32_t *rank_names(struct profile *profile)
{
	uint32_t count = (uint32_t)profile->names.count;
	uint32_t *names = allocate(count, sizeof *names), *ranks = allocate(count, sizeof *ranks);

	for (uint32_t i = 0; i < count; i++)
		names[i] = i;
	qsort_r(names, count, sizeof *names, compare_names, profile);
	for (uint32_t i = 0; i < count; i++)
		ranks[names[i]] = i + 1;
	free(names);
	return ranks;
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return a->ranks != b->ranks ? ORDER(a->ranks, b->ranks) : ORDER(a->place, b->place);
}

/* Sorts by as many names as fit in an entry, and then each range of ties by the next ones. */
static void sort_entries(struct profile *profile, struct entry *entries)
{
	uint32_t *ranks = rank_names(profile);
	unsigned bits = 64 - (unsigned)__builtin_clzll(profile->names.count | 1);
	ARRAY(struct range) ranges = { 0 };

	ARRAY_PUSH(ranges, (struct range){ 0, profile->stacks.len, 0 });
	while (ranges.len > 0) {
		struct range range = ranges.at[--ranges.len];
		size_t deeper = range.depth + 64 / bits;

		for (struct entry *entry = entries + range.start; entry < entries + range.end;
		     entry++) {
			const struct stack *stack = &profile->stacks.at[entry->place];

			entry->ranks = 0;
			for (size_t i = range.depth; i < deeper; i++)
				entry->ranks =
					entry->ranks << bits |
					(i < stack->depth ? ranks[stack_calls(profile, stack)[i]]
							  : 0);
		}
		qsort(entries + range.start, range.end - range.start, sizeof *entries,
		      compare_entries);
		for (size_t start = range.start, end = start; start < range.end; start = end) {
			while (end < range.end && entries[end].ranks == entries[start].ranks)
				end++;
			if (end - start > 1 &&
			    profile->stacks.at[entries[start].place].depth >= deeper)
				ARRAY_PUSH(ranges, (struct range){ start, end, deeper });
		}
	}
	free(ranges.at);
	free(ranks);
}

void profile_sort(struct profile *profile)
{
	size_t count = profile->stacks.len;
	struct entry *entries = allocate(count, sizeof *entries);

	for (uint32_t i = 0; i < count; i++)
		entries[i].place = i;
	sort_entries(profile, entries);

	struct stack *sorted = allocate(count, sizeof *sorted);

	for (size_t i = 0; i < count; i++)
		sorted[i] = profile->stacks.at[entries[i].place];
	free(entries);
	free(profile->stacks.at);
	profile->stacks.at = sorted;
	profile->stacks.cap = count;
}

bool *profile_match(const struct profile *profile, struct pattern *pattern)
{
	bool *matches = allocate(profile->names.count, sizeof *matches);

	for (size_t name = 0; name < profile->names.count; name++)
		matches[name] = pattern_matches(pattern, profile_name(profile, name));
	return matches;
}

void profile_focus(struct profile *profile, struct pattern *pattern)
{
	bool *matches = pattern ? profile_match(profile, pattern) : NULL;
	size_t kept = 0;

	for (size_t i = 0; pattern && i < profile->stacks.len; i++) {
		size_t left = profile->stacks.at[i].depth;

		while (left > 0 && !matches[stack_calls(profile, &profile->stacks.at[i])[left - 1]])
			left--;
		if (left > 0)
			profile->stacks.at[kept++] = profile->stacks.at[i];
	}
	free(matches);
	if (kept == 0)
		return;
	profile->stacks.len = kept;
	profile_sum_runs(profile);
}

void profile_sum_runs(struct profile *profile)
{
	for (size_t run = 0; run < profile->runs.len; run++)
		profile->runs.at[run].total = 0;
	FOR_EACH (stack, profile->stacks)
		profile->runs.at[stack->run].total += stack->weight.real;
}
