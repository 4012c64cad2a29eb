#include "common/profile/profile.h"

enum unit profile_unit(const struct profile *profile)
{
	for (size_t i = 1; i < profile->runs.len; i++)
		if (profile->runs.at[i].unit != profile->runs.at[0].unit)
			return UNIT_NONE;
	return profile->runs.len > 0 ? profile->runs.at[0].unit : UNIT_NONE;
}

static int compare_stacks(const void *left, const void *right, void *context)
{
	const struct profile *profile = context;
	const struct stack *a = left, *b = right;

	for (size_t i = 0; i < a->depth && i < b->depth; i++) {
		uint32_t name_a = stack_calls(profile, a)[i], name_b = stack_calls(profile, b)[i];

		if (name_a != name_b)
			return view_compare(profile_name(profile, name_a),
					    profile_name(profile, name_b));
	}
	return (a->depth > b->depth) - (a->depth < b->depth);
}

void profile_sort(struct profile *profile)
{
	if (profile->stacks.len > 0)
		qsort_r(profile->stacks.at, profile->stacks.len, sizeof(struct stack),
			compare_stacks, profile);
}

void profile_free(struct profile *profile)
{
	intern_free(&profile->names);
	free(profile->calls.at);
	free(profile->stacks.at);
	free(profile->runs.at);
}
