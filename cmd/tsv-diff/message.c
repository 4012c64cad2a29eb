#include "cmd/tsv-diff/message.h"

#include "common/compare/comparison.h"
#include "common/stats/rank.h"

enum { P_DIGITS = 2 };

void describe_doubt(struct buf *to, const struct judgement *judgement, struct evidence evidence)
{
	size_t n_base = judgement->n_base, n_cand = judgement->n_cand;
	bool is_single = n_base == 1 && n_cand == 1;
	bool is_unproven =
		judgement->verdict == VERDICT_SUSPECT || judgement->verdict == VERDICT_INCONCLUSIVE;

	if (judgement->vanished || judgement->shows_no_work || judgement->verdict == VERDICT_SAME ||
	    !(is_single || is_unproven))
		return;
	buf_separate(to, "; ");
	if (is_single) {
		buf_add_str(to, "one sample a side cannot rule out noise, and a proof needs ");
		buf_add_uint(to, evidence.proof.samples);
		return;
	}
	if (judgement->verdict == VERDICT_SUSPECT)
		buf_add_str(to, "too large to ignore, but ");
	if (rank_test_p(n_base, n_cand, (uint64_t)n_base * n_cand) > evidence.proof.level) {
		buf_add_str(to, "a proof needs at least ");
		buf_add_uint(to, evidence.proof.samples);
		buf_add_str(to, " samples a side");
	} else {
		buf_add_str(to, "a proof needs more samples or less noise (p = ");
		buf_add_real(to, judgement->p, P_DIGITS);
		buf_add_char(to, ')');
	}
	if (judgement->verdict == VERDICT_INCONCLUSIVE)
		buf_add_str(to, "; job-gate measures until it knows");
}

void describe_noise(struct buf *to, const struct judgement *judgement, const struct metric *metric)
{
	double worst_pct =
		metric->terms.higher_is_better ? judgement->low_pct : judgement->high_pct;
	bool is_worse = (worst_pct < 0) == metric->terms.higher_is_better;

	if (judgement->verdict != VERDICT_SAME || !is_worse ||
	    !(fabs(worst_pct) > 2 * judgement->margin_pct))
		return;
	buf_add_part(to, "; ", VIEW("noise could hide a change of "));
	add_readable_change(to, number_of_real(worst_pct), UNIT_PCT);
}

void describe_allowance(struct buf *to, struct evidence evidence)
{
	if (evidence.allowance_pct == 0)
		return;
	buf_printf(buf_separate(to, "; "),
		   "a side with one launch does not show the spread between launches, so %g%% is "
		   "allowed for it",
		   evidence.allowance_pct);
}

void describe_side(struct buf *to, const struct sample_table *table, const struct side *side,
		   const char *who)
{
	buf_add_str(to, who);
	if (side->len == 0) {
		buf_add_str(to, " has no such case");
		return;
	}
	if (side->bad == 0 && side->passed > 0) {
		if (side->idle)
			buf_printf(to, " has a %s of 0, so",
				   header_name(&table->columns->header, table->columns->work).at);
		buf_add_str(to, " did not measure this");
		return;
	}

	struct view why = complaint_of(table, side->worst).message;

	buf_printf(to, " %s", status_in_words(side->worst->status));
	if (side->bad > 0 && side->bad + side->passed > 1)
		buf_printf(to, " in %zu of %zu runs", side->bad, side->bad + side->passed);
	buf_add_part(to, ": ", why);
}

void describe_gaps(struct buf *to, const struct sample_table *table, const struct side *side,
		   size_t measured, const char *who)
{
	/* A tool may measure a figure once, beside all the samples of a launch. */
	if (measured >= side->passed ||
	    (measured == 1 && side->is_one_run && table->columns->sample != NOT_FOUND))
		return;
	buf_printf(buf_separate(to, "; "), "%s measured it in only %zu of %zu runs", who, measured,
		   side->passed);
}
