#include "cmd/job-gate/quieter.h"

enum {
	AWAKE_ROUNDS = 10, /* how long a run without sleep speaks for its side */
	MOST_LONG_SLEEPS = 3,
};

/* As shares of the CPU time. A delay of the launcher's can pass for a short sleep. */
static const double little_sleep = 0.1, long_sleep = 0.5;

/* The first thread's shares of the CPU time, and how far the two clocks may differ. */
static const double most_work = 0.5, all_work = 0.97, clock_error_s = 0.001;

/* In margins. */
static const double no_sleep = 0.5;

/* In standard errors. */
static const double clearly = 2.5;

struct sleeps {
	size_t awake_until;        /* a round */
	double more, more_squared; /* than the base, summed over the rounds */
};

static double sleep_of(const struct timing *timing)
{
	return MAX(timing->wall_s - timing->cpu_s - timing->queue_s, 0);
}

/* What would be started twice, or is told where to run, is left as it is. */
static bool has_settings_in_the_way(const struct plan *plan, const struct job *job)
{
	static const enum job_column settings[] = { JOB_SETUP, JOB_SERVICE, JOB_CPUS, JOB_TRACE };

	for (size_t i = 0; i < LENGTH_OF(settings); i++)
		if (plan_setting(plan, job, settings[i]).len > 0)
			return true;
	return false;
}

/* Whether a side's sleep can be left out: it is none at times, and not more than the base's. */
static bool is_awake(struct quieter *quieter, const struct side *sides, size_t side, double margin)
{
	struct sleeps *sleeps = &quieter->sides[side];
	const struct timing *timing = &sides[side].timing;
	double tolerance = no_sleep * margin * timing->cpu_s;
	double more = sleep_of(timing) - sleep_of(&sides[0].timing);

	if (sleep_of(timing) <= tolerance)
		sleeps->awake_until = quieter->rounds + AWAKE_ROUNDS;
	sleeps->more += more;
	sleeps->more_squared += more * more;
	return quieter->rounds < sleeps->awake_until &&
	       sleep_of(timing) <= long_sleep * timing->cpu_s &&
	       fabs(sleeps->more) <= MAX(clearly * sqrt(sleeps->more_squared),
					 tolerance * (double)quieter->rounds);
}

static void choose_next(struct quieter *quieter, double most_sleep)
{
	if (quieter->shares_core && most_sleep > long_sleep) {
		quieter->shares_core = false; /* they may be waiting for each other */
		quieter->cannot_share |= ++quieter->long_sleeps == MOST_LONG_SLEEPS;
	} else if (most_sleep <= little_sleep) {
		quieter->shares_core = !quieter->cannot_share;
	}
}

static void describe(const struct quieter *quieter, struct buf *note)
{
	note->len = 0;
	if (quieter->by_cpu > 0)
		buf_printf(note,
			   "measured as CPU time in %zu of %zu rounds, as neither side sleeps",
			   quieter->by_cpu, quieter->rounds);
	else
		buf_add_str(note, "measured without the time spent waiting for a core");
}

static size_t find_wall_time(const struct paired_case *paired)
{
	for (size_t i = 0; i < paired->metrics.len; i++)
		if (view_is(paired->metrics.at[i].metric.name, "wall_s"))
			return i;
	return NOT_FOUND;
}

static void set_wall_time(struct results *results, struct side *side, size_t metric, double seconds)
{
	char text[NUMBER_ROOM];
	struct view cell = view_between(text, format_fixed(text, seconds, 6));
	struct number value;

	parse_number(cell, &value);
	numbers_clear(sample_values(&side->sample, metric));
	numbers_add(sample_values(&side->sample, metric), value);
	if (results->samples_file)
		row_table_set(&results->samples, side->timing.row, VIEW("wall_s"), cell);
}

/* A round of one case. */
struct round {
	struct results *results;
	struct side *sides;
	size_t count, wall; /* the second is a metric, or NOT_FOUND */
	double margin;
};

static void measure_one_thread(struct quieter *quieter, struct round round)
{
	bool is_all_awake = true;
	double most_sleep = 0;

	for (size_t side = 0; side < round.count; side++) {
		const struct timing *timing = &round.sides[side].timing;

		is_all_awake &= is_awake(quieter, round.sides, side, round.margin);
		most_sleep = MAX(most_sleep, sleep_of(timing) / MAX(timing->cpu_s, 1e-6));
	}
	choose_next(quieter, most_sleep);
	if (round.wall == NOT_FOUND)
		return;
	quieter->without_queue++;
	quieter->by_cpu += is_all_awake;
	for (struct side *side = round.sides; side < round.sides + round.count; side++)
		set_wall_time(round.results, side, round.wall,
			      side->timing.cpu_s + (is_all_awake ? 0 : sleep_of(&side->timing)));
}

/*
 * The job's other threads may have held the core, so a wait in proportion to their work stays. It
 * is the same proportion for all sides, or a busy machine would hide a loss of parallelism.
 */
static void measure_threads(struct quieter *quieter, struct round round)
{
	double help = 0;

	quieter->shares_core = false;
	quieter->cannot_share = true;
	for (struct side *side = round.sides; side < round.sides + round.count; side++) {
		if (!(side->timing.thread_s >= most_work * side->timing.cpu_s))
			return;
		help = MAX(help, side->timing.cpu_s / side->timing.thread_s - 1);
	}
	if (round.wall == NOT_FOUND)
		return;
	quieter->without_queue++;
	for (struct side *side = round.sides; side < round.sides + round.count; side++) {
		double rest = side->timing.wall_s - side->timing.queue_s;

		set_wall_time(round.results, side, round.wall,
			      rest + MIN(side->timing.queue_s, help * rest));
	}
}

void quieter_measure(struct quieter *quieter, struct results *results, size_t case_number)
{
	const struct benchmark *benchmark = results->cases[case_number].benchmarks.at[0];
	const struct paired_case *paired = paired_of(results, benchmark, 1);
	struct round round = { results, benchmark->sides, side_count(results, case_number),
			       .wall = find_wall_time(paired) };
	bool is_one_thread = true;

	if (round.wall != NOT_FOUND)
		round.margin = paired->metrics.at[round.wall].metric.terms.threshold_pct / 100;
	if (!quieter->sides)
		quieter->sides = allocate(round.count, sizeof *quieter->sides);
	quieter->rounds++;
	for (size_t side = 0; side < round.count; side++) {
		const struct timing *timing = &round.sides[side].timing;

		is_one_thread &= timing->thread_s >= all_work * timing->cpu_s - clock_error_s;
		quieter->cannot_share |= has_settings_in_the_way(
			results->plan, plan_job(results->plan, case_number, side));
	}
	(is_one_thread ? measure_one_thread : measure_threads)(quieter, round);
	for (size_t side = 1; side < round.count && quieter->without_queue > 0; side++)
		describe(quieter, &paired_of(results, benchmark, side)->note);
}
