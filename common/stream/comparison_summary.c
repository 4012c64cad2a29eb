#include "common/stream/comparison.h"

static struct number size_of_change(const struct judgement *judgement)
{
	struct number delta = judgement->delta;

	return delta.real < 0 ? number_subtract(number_of_integer(0), delta) : delta;
}

static void add_movement(struct buf *to, const struct judgement *judgement, enum unit unit)
{
	double percent = fabs(judgement->pct);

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
	if (judgement->margin == metric->terms.floor && metric->terms.floor > 0) {
		add_readable(to, number_of_real(metric->terms.floor), metric->unit);
		buf_add_str(to, " floor");
	} else {
		buf_add_real(to, metric->terms.threshold_pct, REAL_DIGITS);
		buf_add_str(to, "% margin");
	}
}

void describe_change(struct remarks *remarks, const struct judgement *judgement,
		     const struct metric *metric)
{
	add_movement(&remarks->summary, judgement, metric->unit);
	if (judgement->vanished) {
		buf_separate(&remarks->note, "; ");
		buf_add_str(&remarks->note, "it probably did not run (if it did, use --zero-ok)");
	} else if (judgement->verdict != VERDICT_SAME) {
		if (metric->terms.higher_is_better)
			buf_add_str(&remarks->summary, " (higher is better)");
	} else if (judgement->delta.real != 0) {
		add_margin(&remarks->summary, judgement, metric);
	}
}
