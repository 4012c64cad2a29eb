#include "cmd/stack-diff/runs.h"

#include "common/base/text.h"

/* Of a profile's weight, and of the work of a run's busiest process. */
static const double least_named = 0.3, least_work = 0.25;

struct recording {
	double named, work;
	bool is_kept;
};

/* Folded text mostly counts samples, but cannot say so. */
static enum unit scale_of(const struct run *run)
{
	return run->unit == UNIT_SAMPLES ? UNIT_NONE : run->unit;
}

/* Events can be told apart only where both inputs name theirs. */
static void require_alike(const struct profile *profile, char *const *paths, size_t first,
			  size_t second)
{
	const struct run *a = &profile->runs.at[first], *b = &profile->runs.at[second];

	if (a->event.len > 0 && b->event.len > 0 && !view_equal(a->event, b->event))
		die("the profiles are of different events: %s has %s, and %s has %s", paths[first],
		    quoted(a->event), paths[second], quoted(b->event));
	if (scale_of(a) != scale_of(b))
		die("the profiles have different units: %s has %s, and %s has %s", paths[first],
		    unit_name(a->unit), paths[second], unit_name(b->unit));
}

/* Where none of the run's recordings has the user's code, all their weight is work. */
static void keep_workers(const struct profile *profile, struct recording *recordings, size_t start,
			 size_t end)
{
	double most_work = 0, most = 0;

	for (size_t i = start; i < end; i++) {
		most_work = MAX(most_work, recordings[i].work);
		most = MAX(most, profile_total(profile, i));
	}
	for (size_t i = start; i < end; i++)
		recordings[i].is_kept = most_work > 0
						? recordings[i].work >= least_work * most_work
						: profile_total(profile, i) >= least_work * most;
}

static void check_kept(const struct profile *profile, const struct recording *recordings,
		       char *const *paths)
{
	for (size_t i = 0; i < profile->runs.len; i++) {
		if (!recordings[i].is_kept)
			continue;
		if (profile_total(profile, i) == 0)
			die("%s: the profile is empty, or all its threads are in another --state",
			    paths[i]);
		if (recordings[i].named < least_named * profile_total(profile, i))
			die("%s: the profile has no symbols for most of its weight; record it with "
			    "stacks, and with a rundown or a perf map for .NET",
			    paths[i]);
		for (size_t earlier = 0; earlier < i; earlier++)
			if (recordings[earlier].is_kept)
				require_alike(profile, paths, earlier, i);
	}
}

void join_runs(struct profile *profile, struct trimmed *trimmed, const struct profile_paths *paths)
{
	size_t count = profile->runs.len, kept = 0;
	struct recording *recordings = allocate(count, sizeof *recordings);
	const uint32_t *run_of = paths->runs.at;

	for (size_t i = 0; i < profile->stacks.len; i++) {
		const struct stack *stack = &profile->stacks.at[i];

		recordings[stack->run].named += trimmed[i].has_name ? stack->weight.real : 0;
		recordings[stack->run].work += trimmed[i].is_work ? stack->weight.real : 0;
	}
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && run_of[end] == run_of[start])
			end++;
		keep_workers(profile, recordings, start, end);
	}
	check_kept(profile, recordings, paths->all.at);
	for (size_t i = 0; i < profile->stacks.len; i++) {
		struct stack stack = profile->stacks.at[i];

		if (!recordings[stack.run].is_kept)
			continue;
		stack.run = run_of[stack.run];
		trimmed[kept] = trimmed[i];
		profile->stacks.at[kept++] = stack;
	}
	for (size_t i = 0; i < count; i++)
		if (recordings[i].is_kept)
			profile->runs.at[run_of[i]] = profile->runs.at[i];
	profile->stacks.len = kept;
	profile->runs.len = profile_paths_runs(paths);
	profile_sum_runs(profile);
	free(recordings);
}

void scale_runs(struct profile *profile, size_t base_runs, const double totals[2])
{
	for (size_t i = 0; i < profile->stacks.len; i++) {
		struct stack *stack = &profile->stacks.at[i];

		stack->weight =
			number_of_real(stack->weight.real / profile_total(profile, stack->run) *
				       totals[stack->run >= base_runs]);
	}
	for (size_t run = 0; run < profile->runs.len; run++)
		profile->runs.at[run].lightest *=
			totals[run >= base_runs] / profile_total(profile, run);
	profile_sum_runs(profile);
}
