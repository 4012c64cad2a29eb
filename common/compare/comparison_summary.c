#include "common/base/text.h"
#include "common/compare/comparison.h"

enum { STDERR_KEPT = 4096 };

const char *status_in_words(enum status status)
{
	static const char *const words[STATUS_COUNT] = {
		[STATUS_SKIP] = "was skipped",
		[STATUS_FAIL] = "failed",
		[STATUS_TIMEOUT] = "timed out",
		[STATUS_ERROR] = "had an error",
	};

	return words[status];
}

struct view describe_outcome(struct buf *to, const struct header *header, const struct view *cells,
			     enum status status)
{
	buf_add(to, cell_at(cells, header_find(header, VIEW("message"))));
	if (!status_is_bad(status))
		return VIEW("");

	struct view dir = cell_at(cells, header_find_measure(header, "dir"));
	struct view errors = cell_at(cells, header_find_measure(header, STDERR_COLUMN));

	if (dir.len > 0)
		buf_printf(buf_separate(to, "; "), "its logs and any dump are in %.*s",
			   VIEW_ARGS(dir));
	if (errors.len <= STDERR_KEPT)
		return errors;
	return view_after(errors, utf8_first(errors, errors.len - STDERR_KEPT).len);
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
		add_readable(to, number_abs(judgement->delta), unit);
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

/* The candidate's median is left out, as drift may have moved it by another amount. */
static void add_paired_movement(struct buf *to, const struct judgement *judgement, enum unit unit)
{
	buf_add_str(to, judgement->pct < 0 ? "down " : "up ");
	add_readable(to, number_of_real(fabs(judgement->pct)), UNIT_PCT);
	buf_add_str(to, " from ");
	add_readable(to, judgement->base, unit);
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
	bool is_paired = judgement->is_paired && isfinite(judgement->pct) && !judgement->vanished;

	if (is_paired)
		add_paired_movement(&remarks->summary, judgement, metric->unit);
	else
		add_movement(&remarks->summary, judgement, metric->unit);
	if (judgement->vanished) {
		buf_add_part(&remarks->note, "; ",
			     VIEW("it probably did not run (if it did, use --zero-ok)"));
	} else if (judgement->shows_no_work) {
		buf_printf(buf_separate(&remarks->note, "; "),
			   "ten times as fast, and no output shows the base's work; if the gain is "
			   "real, set expect or give --zero-ok %.*s",
			   VIEW_ARGS(metric->name));
	} else if (judgement->cand_stalls > 0) {
		buf_printf(buf_separate(&remarks->note, "; "),
			   "the candidate stalled in %zu of %zu runs and the base in %zu, so these "
			   "are means",
			   judgement->cand_stalls, judgement->n_cand, judgement->base_stalls);
	} else if (judgement->verdict != VERDICT_SAME) {
		if (metric->terms.higher_is_better)
			buf_add_str(&remarks->summary, " (higher is better)");
	} else if (is_paired ? fabs(judgement->pct) <= judgement->margin_pct
			     : judgement->delta.real != 0) {
		add_margin(&remarks->summary, judgement, metric);
	}
}

void doubt_direction(struct judgement *judgement, const struct metric *metric, struct buf *note)
{
	enum verdict verdict = judgement->verdict;
	bool has_fallen = verdict == VERDICT_IMPROVEMENT ||
			  ((verdict == VERDICT_SAME || verdict == VERDICT_INCONCLUSIVE) &&
			   judgement->pct < -2 * judgement->margin_pct);

	if (!metric->may_be_rate || !(has_fallen || verdict == VERDICT_REGRESSION))
		return;
	if (has_fallen)
		judgement->verdict = VERDICT_SUSPECT;
	buf_printf(buf_separate(note, "; "),
		   "%.*s may be better when higher, as a rate is, or when lower, as a cost is; "
		   "list it in --higher or --lower",
		   VIEW_ARGS(metric->name));
}
