#include "common/profile/profile.h"

#include "common/base/buf.h"
#include "tests/unit/unit.h"

enum { STACKS = 500, DEEPEST = 80 };

/* Most stacks share a long start, so that a sort must look at several rounds of names. */
static void add_random_stack(struct profile *profile, uint64_t *seed, uint64_t names)
{
	struct stack stack = { .first = profile->calls.len,
			       .depth = (uint32_t)(next_random(seed) % DEEPEST),
			       .run = (uint32_t)profile->stacks.len };
	struct buf name = { 0 };

	for (size_t i = 0; i < stack.depth; i++) {
		name.len = 0;
		buf_add_uint(&name, next_random(seed) % 40 ? names / 2 : next_random(seed) % names);
		ARRAY_PUSH(profile->calls, profile_add_name(profile, buf_view(&name)));
	}
	ARRAY_PUSH(profile->stacks, stack);
	buf_free(&name);
}

static bool is_before(const struct profile *profile, const struct stack *a, const struct stack *b)
{
	for (size_t i = 0; i < a->depth && i < b->depth; i++) {
		int order = view_compare(profile_name(profile, stack_calls(profile, a)[i]),
					 profile_name(profile, stack_calls(profile, b)[i]));

		if (order != 0)
			return order < 0;
	}
	return a->depth != b->depth ? a->depth < b->depth : a->run < b->run;
}

static void stacks_are_sorted_by_their_names_and_ties_keep_their_order(void **state)
{
	(void)state;
	for (uint64_t names = 1, seed = 1; names < 2000; names += names / 2 + 1) {
		struct profile profile = { 0 };

		for (size_t i = 0; i < STACKS; i++)
			add_random_stack(&profile, &seed, names);
		profile_sort(&profile);
		assert_int_equal(profile.stacks.len, STACKS);
		for (size_t i = 1; i < profile.stacks.len; i++)
			assert_true(is_before(&profile, &profile.stacks.at[i - 1],
					      &profile.stacks.at[i]));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stacks_are_sorted_by_their_names_and_ties_keep_their_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
