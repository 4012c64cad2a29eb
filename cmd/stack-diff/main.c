/* stack-diff: name the functions that explain how two sets of profiles differ. */
#include "cmd/stack-diff/drift.h"
#include "cmd/stack-diff/moves.h"
#include "cmd/stack-diff/rows.h"
#include "cmd/stack-diff/runs.h"
#include "common/profile/reader.h"

/* As a share of the base's weight. */
static const double default_floor = 0.01;

static struct profile_options reading = COMPARABLE_PROFILES;
static int state = STATE_RUNNING;
static struct metric_options judging;
static struct cli_words fail_on, checkouts;
static struct pattern *own, *focus;
static double totals[2];
static uint64_t looks = 1;
static struct tally tally;

static void set_totals(const struct cli_option *option, const char *value)
{
	struct view rest = view_of(value), base;

	if (!view_split(&rest, ':', &base) || !parse_real(base, &totals[0]) ||
	    !parse_real(rest, &totals[1]) || MIN(totals[0], totals[1]) <= 0 ||
	    MAX(totals[0], totals[1]) > 1e30)
		cli_refuse(option, value, "two positive numbers, as in 120:150");
}

static const struct cli_option options[] = {
	EVENT_OPTION(reading),
	STATE_OPTION(state, "running"),
	HIDE_OPTION(reading),
	{ "focus", 0, "RE", "keep only the stacks with such a frame", CLI_PATTERN(&focus) },
	{ "checkout", 0, "DIR", "a folder of your sources; may be repeated", CLI_LIST(&checkouts) },
	{ "own", 0, "RE", "take these frames for your code", CLI_PATTERN(&own) },
	{ "totals", 0, "BASE:CAND", "scale each run to its side's cost of an operation",
	  CLI_CALL(set_totals) },
	{ "looks", 0, "N", "the proof must hold although it is tried N times",
	  CLI_COUNT(&looks, 1, 1000) },
	THRESHOLD_OPTION(judging),
	FLOOR_OPTION(judging),
	HIGHER_OPTION(judging),
	FAIL_ON_OPTION(fail_on),
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "stack-diff",
	.summary = "name the function behind a change between two sets of profiles",
	.operands = "BASE CAND",
	.min_operands = 2,
	.example = "stack-diff profiles/base profiles/cand | tsv-table",
	.options = options,
};

/* Bytes, exceptions and waits do not follow the machine's speed. Folded text is taken for time. */
static bool is_timed(const struct profile *profile)
{
	for (const struct run *run = profile->runs.at; run < ARRAY_END(profile->runs); run++)
		if (run->unit == UNIT_BYTES || (run->event.len > 0 && !event_is_cpu(run->event)))
			return false;
	return true;
}

/* A clock's samples round each time up or down, so runs can agree on a few of them by chance. */
static double rounding_error(const struct sides *sides)
{
	double lightest = INFINITY;

	if (sides->runs == 2 || !is_timed(sides->profile))
		return 0;
	FOR_EACH (run, sides->profile->runs)
		lightest = MIN(lightest, run->lightest);
	return lightest / 2 * sqrt(part_of_side(sides, 0) + part_of_side(sides, sides->runs - 1));
}

static struct metric weight_metric(const struct profile *profile, const struct header *columns,
				   size_t base_runs)
{
	struct metric metric = metric_for(&judging, columns, 1);
	struct buf traits = { 0 };

	require_limits_used(&judging, columns);
	schema_state_traits(&traits, metric.name, (struct traits){ .unit = profile_unit(profile) });
	metric = metric_as_stated(metric, buf_view(&traits));
	for (size_t run = 0; run < base_runs && judging.floors.len == 0; run++)
		metric.terms.floor +=
			default_floor * profile_total(profile, run) / (double)base_runs;
	return metric;
}

static void compare(struct profile *profile, size_t base_runs, struct row_options *rows)
{
	struct header columns = { 0 };

	header_add_words(&columns, "function weight");

	struct metric metric = weight_metric(profile, &columns, base_runs);
	struct sides sides = sides_start(profile, base_runs, metric.terms);

	sides.least_error = rounding_error(&sides);
	rows->is_by_operation =
		totals[0] == 0 && weigh_by_operation(&sides, profile, rows->trimmed);

	bool may_drift = totals[0] == 0 && !rows->is_by_operation && is_timed(profile);

	measure_drift(&sides, may_drift);
	if (follow_moves(&sides)) {
		sides_list_functions(&sides);
		measure_drift(&sides, may_drift);
	}

	struct comparison_writer writer =
		comparison_start(&columns, &(column_list){ &(size_t){ 0 }, 1, 1 }, MORE_COLUMNS,
				 verdicts_that_fail(fail_on), &tally);

	write_rows(&sides, &metric, rows, &writer);
}

int main(int argc, char **argv)
{
	struct cli_words given = cli_parse(&program, argc, argv);
	struct profile_paths paths = { 0 };
	struct profile profile = { 0 };
	struct owners owners = owners_start(checkouts, own);

	reading.state = (enum thread_state)state;
	reading.style.comparable = reading.keep_origins = true;
	profile_paths_add(&paths, given.at[0]);

	size_t base_runs = profile_paths_runs(&paths);

	profile_paths_add(&paths, given.at[1]);
	for (size_t i = 0; i < paths.all.len; i++)
		profile_read(&profile, (struct cli_words){ paths.all.at + i, 1 }, &reading);
	profile_focus(&profile, focus);

	struct trimmed *trimmed = blame_users_code(&profile, &owners);

	join_runs(&profile, trimmed, &paths);
	if (totals[0] > 0)
		scale_runs(&profile, base_runs, totals);
	compare(&profile, base_runs, &(struct row_options){ trimmed, &owners, .looks = looks });
	return tally_finish(&tally);
}
