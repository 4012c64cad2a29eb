#include "cmd/tsv-diff/message.h"

#include "cmd/tsv-diff/rank.h"

enum { P_DIGITS = 2 };

static void add_real(struct buf *to, double value, int digits)
{
	buf_written(to, format_real(buf_room(to, NUMBER_ROOM), value, digits));
}

static void add_count(struct buf *to, size_t count)
{
	buf_written(to, format_uint(buf_room(to, NUMBER_ROOM), count));
}

static struct number size_of_change(const struct judgement *judgement)
{
	struct number delta = judgement->delta;

	return delta.real < 0 ? number_subtract(number_of_integer(0), delta) : delta;
}

static void add_movement(struct buf *to, const struct judgement *judgement, enum unit unit)
{
	double percent = percent_of_base(judgement, fabs(judgement->delta.real));

	if (judgement->delta.real == 0) {
		buf_add_str(to, "unchanged at ");
		add_readable(to, judgement->base, unit);
		return;
	}
	buf_add_str(to, judgement->delta.real > 0 ? "up " : "down ");
	if (percent < 1) { /* the two sides could look alike in three digits */
		add_readable(to, size_of_change(judgement), unit);
		buf_add_str(to, " (");
		add_readable(to, number_of_real(percent), UNIT_PCT);
		buf_add_str(to, ") from ");
		add_readable(to, judgement->base, unit);
		return;
	}
	if (isfinite(percent) && judgement->cand.real != 0) {
		add_readable(to, number_of_real(percent), UNIT_PCT);
		buf_add_char(to, ' ');
	}
	buf_add_str(to, "from ");
	add_readable(to, judgement->base, unit);
	buf_add_str(to, " to ");
	add_readable(to, judgement->cand, unit);
}

static void add_margin(struct buf *to, const struct judgement *judgement,
		       const struct metric *metric)
{
	buf_add_str(to, ", within the ");
	if (judgement->margin == metric->floor && metric->floor > 0) {
		add_readable(to, number_of_real(metric->floor), metric->unit);
		buf_add_str(to, " floor");
	} else {
		add_real(to, metric->threshold_pct, REAL_DIGITS);
		buf_add_str(to, "% margin");
	}
}

/* A caveat follows a semicolon, where a report that shows the figures itself can find it. */
static void add_doubt(struct buf *to, const struct judgement *judgement, struct proof proof)
{
	size_t n_base = judgement->n_base;
	size_t n_cand = judgement->n_cand;

	if (n_base == 1 && n_cand == 1) {
		buf_add_str(to, "; one sample a side cannot rule out noise, and a proof needs ");
		add_count(to, proof.samples);
		return;
	}
	if (judgement->verdict == VERDICT_SUSPECT)
		buf_add_str(to, "; too large to ignore, but ");
	else if (judgement->verdict == VERDICT_INCONCLUSIVE)
		buf_add_str(to, "; ");
	else
		return;

	if (rank_test_p(n_base, n_cand, (uint64_t)n_base * n_cand) > proof.level) {
		buf_add_str(to, "a proof needs at least ");
		add_count(to, proof.samples);
		buf_add_str(to, " samples a side");
	} else {
		buf_add_str(to, "a proof needs more samples or less noise (p = ");
		add_real(to, judgement->p, P_DIGITS);
		buf_add_char(to, ')');
	}
}

void describe_change(struct buf *to, const struct judgement *judgement, const struct metric *metric,
		     struct proof proof)
{
	add_movement(to, judgement, metric->unit);
	if (judgement->vanished) {
		buf_add_str(to, "; it probably did not run (if it did, use --zero-ok)");
		return;
	}
	if (judgement->verdict == VERDICT_SAME) {
		if (judgement->delta.real != 0)
			add_margin(to, judgement, metric);
		return;
	}
	if (metric->higher_is_better)
		buf_add_str(to, " (higher is better)");
	add_doubt(to, judgement, proof);
}

void describe_side(struct buf *to, const struct table *table, const struct side *side,
		   const char *who)
{
	static const char *const outcomes[STATUS_COUNT] = {
		[STATUS_SKIP] = " was skipped",
		[STATUS_FAIL] = " failed",
		[STATUS_TIMEOUT] = " timed out",
		[STATUS_ERROR] = " had an error",
	};

	buf_add_str(to, who);
	if (side->len == 0) {
		buf_add_str(to, " has no such case");
		return;
	}
	if (side->bad == 0 && side->passed > 0) {
		buf_add_str(to, side->idle ? " did no GC, so did not measure this"
					   : " did not measure this");
		return;
	}

	struct view why = intern_key(&table->messages, side->worst->message);

	buf_add_str(to, outcomes[side->worst->status]);
	if (side->bad > 0 && side->bad + side->passed > 1)
		buf_printf(to, " in %zu of %zu runs", side->bad, side->bad + side->passed);
	if (why.len > 0) {
		buf_add_str(to, ": ");
		buf_add(to, why);
	}
}

void describe_gaps(struct buf *to, const struct side *side, size_t measured, const char *who)
{
	if (measured < side->passed)
		buf_printf(to, "; %s measured it in only %zu of %zu runs", who, measured,
			   side->passed);
}
