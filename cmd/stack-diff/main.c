/* stack-diff: name the functions that explain how two sets of profiles differ. */
#include "cmd/stack-diff/drift.h"
#include "cmd/stack-diff/moves.h"
#include "cmd/stack-diff/rows.h"
#include "common/base/text.h"
#include "common/profile/files.h"
#include "common/profile/reader.h"

/* Shares of a profile's weight. */
static const double default_floor = 0.01, least_named = 0.3;

static struct profile_options reading = COMPARABLE_PROFILES;
static int state = STATE_RUNNING;
static struct metric_options judging;
static struct cli_words fail_on;
static struct tally tally;

static const struct cli_option options[] = {
	EVENT_OPTION(reading),     STATE_OPTION(state, "running"), HIDE_OPTION(reading),
	THRESHOLD_OPTION(judging), FLOOR_OPTION(judging),          HIGHER_OPTION(judging),
	FAIL_ON_OPTION(fail_on),   NO_FAIL_OPTION(tally),          { 0 },
};

static const struct cli_program program = {
	.name = "stack-diff",
	.summary = "name the function behind a change between two sets of profiles",
	.operands = "BASE CAND",
	.min_operands = 2,
	.max_operands = 2,
	.example = "stack-diff profiles/base profiles/cand | tsv-table",
	.options = options,
};

/* The frames that start a thread have names even when the program has none. */
static bool tells_nothing(struct view name)
{
	return is_unnamed(name) ||
	       view_is_one_of(name,
			      "_start __libc_start_main __libc_start_call_main start_thread clone "
			      "clone3 __clone __clone3 hostfxr_main_startupinfo corehost_main "
			      "coreclr_execute_assembly");
}

/* The share of the last run, whose stacks start at `first`, in which some frame has a name. */
static double named_share(const struct profile *profile, size_t first)
{
	double weight = 0;

	for (size_t i = first; i < profile->stacks.len; i++) {
		const struct stack *stack = &profile->stacks.at[i];
		const uint32_t *calls = stack_calls(profile, stack);
		size_t left = stack->depth;

		while (left > 0 && tells_nothing(profile_name(profile, calls[left - 1])))
			left--;
		weight += left > 0 ? stack->weight.real : 0;
	}
	return weight / profile_total(profile, profile->runs.len - 1);
}

/* Folded text mostly counts samples, but cannot say so. */
static enum unit scale_of(const struct run *run)
{
	return run->unit == UNIT_SAMPLES ? UNIT_NONE : run->unit;
}

/* Events can be told apart only where both inputs name theirs. */
static void require_alike(const struct profile *profile, char *const *paths)
{
	size_t last = profile->runs.len - 1;
	const struct run *run = &profile->runs.at[last];

	for (size_t i = 0; i < last; i++) {
		const struct run *other = &profile->runs.at[i];

		if (run->event.len > 0 && other->event.len > 0 &&
		    !view_equal(run->event, other->event))
			die("the profiles are of different events: %s has %s, and %s has %s",
			    paths[i], quoted(other->event), paths[last], quoted(run->event));
		if (scale_of(run) != scale_of(other))
			die("the profiles have different units: %s has %s, and %s has %s", paths[i],
			    unit_name(other->unit), paths[last], unit_name(run->unit));
	}
}

static void read_run(struct profile *profile, char **paths)
{
	size_t run = profile->runs.len, first = profile->stacks.len;

	profile_read(profile, (struct cli_words){ paths + run, 1 }, &reading);
	if (profile_total(profile, run) == 0)
		die("%s: the profile is empty, or all its threads are in another --state",
		    paths[run]);
	if (named_share(profile, first) < least_named)
		die("%s: the profile has no symbols for most of its weight; record it with "
		    "stacks, and with a rundown or a perf map for .NET",
		    paths[run]);
	require_alike(profile, paths);
}

/* Bytes, exceptions and waits do not follow the machine's speed. Folded text is taken for time. */
static bool is_timed(const struct profile *profile)
{
	for (const struct run *run = profile->runs.at; run < profile->runs.at + profile->runs.len;
	     run++)
		if (run->unit == UNIT_BYTES || (run->event.len > 0 && !event_is_cpu(run->event)))
			return false;
	return true;
}

static struct metric weight_metric(const struct profile *profile, const struct header *columns,
				   size_t base_runs)
{
	struct metric metric = metric_for(&judging, columns, 1);
	struct buf traits = { 0 };

	require_limits_used(&judging, columns);
	schema_state_traits(&traits, metric.name, (struct traits){ .unit = profile_unit(profile) });
	metric = metric_as_stated(metric, buf_view(&traits));
	buf_free(&traits);
	for (size_t run = 0; run < base_runs && judging.floors.len == 0; run++)
		metric.terms.floor +=
			default_floor * profile_total(profile, run) / (double)base_runs;
	return metric;
}

static void compare(const struct profile *profile, size_t base_runs)
{
	struct header columns = { 0 };

	header_add_words(&columns, "function weight");

	struct metric metric = weight_metric(profile, &columns, base_runs);
	struct sides sides = sides_start(profile, base_runs, metric.terms);

	measure_drift(&sides, is_timed(profile));
	if (follow_moves(&sides)) {
		sides_list_functions(&sides);
		measure_drift(&sides, is_timed(profile));
	}

	struct comparison_writer writer =
		comparison_start(&columns, &(column_list){ &(size_t){ 0 }, 1, 1 }, MORE_COLUMNS,
				 verdicts_that_fail(fail_on), &tally);

	write_rows(&sides, &metric, &writer);
	buf_free(&writer.text);
	sides_free(&sides);
	header_free(&columns);
}

int main(int argc, char **argv)
{
	struct cli_words given = cli_parse(&program, argc, argv);
	struct profile_paths paths = { 0 };
	struct profile profile = { 0 };

	reading.state = (enum thread_state)state;
	profile_paths_add(&paths, given.at[0]);

	size_t base_runs = paths.all.len;

	profile_paths_add(&paths, given.at[1]);
	while (profile.runs.len < paths.all.len)
		read_run(&profile, paths.all.at);
	compare(&profile, base_runs);
	profile_free(&profile);
	profile_paths_free(&paths);
	return tally_finish(&tally);
}
