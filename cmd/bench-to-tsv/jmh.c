#include "cmd/bench-to-tsv/jmh.h"

#include <math.h>

/* With fewer steps of the last digit, a change of 5% would not show. */
enum { FEWEST_STEPS = 20 };

void jmh_start(struct jmh *jmh, struct view name, struct view mode, struct view settings)
{
	if (jmh->threads > 1)
		mode = results_format("%.*s, %.0f threads", VIEW_ARGS(mode), jmh->threads);
	jmh->benchmark = add_benchmark(name, mode);
	jmh->benchmark->settings = results_keep(settings);
}

double jmh_duration_ns(struct view text)
{
	double amount = NAN;

	parse_real(view_word(&text), &amount);
	return amount * nanoseconds_in(view_word(&text));
}

/* What makes "us/op" nanoseconds, or "ops/ms" operations a second. NAN for any other unit. */
static double scale_of(struct view unit, bool *is_rate)
{
	*is_rate = view_take(&unit, "ops/");
	view_take_end(&unit, "/op");
	return *is_rate ? 1e9 / nanoseconds_in(unit) : nanoseconds_in(unit);
}

/* A throughput is that of all threads together. */
void jmh_add_score(const struct jmh *jmh, double score, struct view unit)
{
	bool is_rate;
	double scaled = score * scale_of(unit, &is_rate);

	if (isnan(scale_of(unit, &is_rate)))
		die("%s: %s is not a time or a throughput", results_input()->name, quoted(unit));
	if (score < FEWEST_STEPS * jmh->step)
		set_outcome(
			jmh->benchmark, STATUS_ERROR,
			VIEW("its score has too few digits here; use another -tu, or -rf json"));
	else if (!isfinite(score) || (is_rate && score == 0))
		fail_benchmark(jmh->benchmark, VIEW("an iteration has no score"));
	else if (is_rate)
		set_own(add_timing(jmh->benchmark, jmh->threads * 1e9 / scaled), "ops_per_s",
			scaled);
	else
		add_timing(jmh->benchmark, scaled);
}

/*
 * Totals over an iteration of fixed length grow when code gets faster. So events are divided by the
 * operations, and of the GC profiler's figures only that for one operation is kept.
 */
void jmh_set_secondary(const struct jmh *jmh, struct sample *sample, struct view name, double score,
		       struct view unit)
{
	const struct value *time = find_value(sample, time_measure());
	bool is_rate;
	double scale = scale_of(unit, &is_rate);

	/* Before version 1.37 a middle dot comes first, which a console may not have. */
	if (text_matches(name, "[\u00B7?\uFFFD](?<name>.+)"))
		name = captured("name");
	if (view_is(name, "gc.alloc.rate.norm")) /* the harness's own bytes add a fraction */
		set_own(sample, "allocated_bytes", round(score))->resolution = 1;
	if (view_is(unit, "#") && !view_starts_with(jmh->benchmark->job, "ss")) {
		score *= time ? time->real / jmh->iteration_ns / jmh->threads : NAN;
		unit = VIEW("per op");
	}
	if (view_starts_with(name, "gc.") || isnan(score))
		return;
	if (!isnan(scale))
		unit = is_rate ? VIEW("/s") : VIEW("ns");
	set_counter(sample, results_format("%.*s %.*s", VIEW_ARGS(name), VIEW_ARGS(unit)),
		    isnan(scale) ? score : score * scale);
}
