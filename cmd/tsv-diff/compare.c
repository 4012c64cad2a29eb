#include "cmd/tsv-diff/compare.h"

#include "cmd/tsv-diff/message.h"

static const char the_base[] = "the base";
static const char the_candidate[] = "the candidate";

struct comparison {
	const struct table *table;
	struct metric *metrics;
	size_t metric_count;
	bool absent_is_zero;
	size_t *cells;              /* for each metric, the cases in which both sides measured it */
	struct proof proof;         /* among the cells that are tested */
	struct proof proof_for_all; /* if the exact ones were tested too */
	struct numbers base, cand;  /* the samples in hand */
	struct buf message;
	struct report *report;
	struct outcome outcome;
};

static void match_with_zeros(struct numbers *absent, const struct numbers *present)
{
	while (absent->len < present->len)
		numbers_add(absent, number_of_integer(0));
}

static void take_samples(struct comparison *comparison, const struct pair *pair, size_t metric)
{
	side_samples(comparison->table, pair->base, metric, &comparison->base);
	side_samples(comparison->table, pair->cand, metric, &comparison->cand);
	if (comparison->absent_is_zero && pair->base->len == 0)
		match_with_zeros(&comparison->base, &comparison->cand);
	if (comparison->absent_is_zero && pair->cand->len == 0)
		match_with_zeros(&comparison->cand, &comparison->base);
}

static bool varies(const struct numbers *samples)
{
	for (size_t i = 1; i < samples->len; i++)
		if (number_compare(numbers_get(samples, i), numbers_get(samples, 0)) != 0)
			return true;
	return false;
}

/* Which metrics are exact, and how many cells are tested, bear on every verdict. */
static void survey_pair(const struct pair *pair, void *context)
{
	struct comparison *comparison = context;

	for (size_t i = 0; i < comparison->metric_count; i++) {
		struct metric *metric = &comparison->metrics[i];

		take_samples(comparison, pair, i);
		if (comparison->base.len == 0 || comparison->cand.len == 0)
			continue;
		comparison->cells[i]++;
		if (!metric->varies)
			metric->varies = varies(&comparison->base) || varies(&comparison->cand);
	}
}

static void set_proofs(struct comparison *comparison)
{
	size_t tested = 0;

	for (size_t i = 0; i < comparison->metric_count; i++) {
		comparison->outcome.compared += comparison->cells[i];
		if (comparison->metrics[i].varies)
			tested += comparison->cells[i];
	}
	comparison->proof = proof_among(tested);
	comparison->proof_for_all = proof_among(comparison->outcome.compared);
}

/*
 * A base that fails or hangs must not block the candidate that mends it. An error is another
 * matter: it is the measuring that broke, as with a cut trace.
 */
static bool has_failed(const struct pair *pair)
{
	const struct row *base = pair->base->worst;

	return pair->cand->bad > 0 || (base && base->status == STATUS_ERROR);
}

static void describe_failure(struct buf *to, const struct table *table, const struct pair *pair)
{
	if (pair->cand->bad == 0) {
		describe_side(to, table, pair->base, the_base);
		return;
	}
	describe_side(to, table, pair->cand, the_candidate);
	if (pair->base->bad > 0) {
		buf_add_str(to, "; ");
		describe_side(to, table, pair->base, the_base);
	}
}

/* For any verdict that is not about a change. */
static void describe_lack(struct buf *to, const struct table *table, const struct pair *pair,
			  enum verdict verdict)
{
	bool base_to_blame =
		verdict == VERDICT_NEW || (verdict == VERDICT_INCONCLUSIVE && pair->base->bad > 0);

	if (verdict == VERDICT_FAILED) {
		describe_failure(to, table, pair);
	} else if (base_to_blame) {
		describe_side(to, table, pair->base, the_base);
	} else if (verdict == VERDICT_INCONCLUSIVE && pair->cand->passed > 0) {
		buf_add_str(to, "neither side measured any of the metrics");
	} else {
		describe_side(to, table, pair->cand, the_candidate);
	}
}

static void write_row(struct comparison *comparison, const struct pair *pair, struct view metric,
		      const struct judgement *judgement)
{
	bool shared = pair->base->len > 0 && pair->cand->len > 0;

	if (comparison->report->fails[judgement->verdict] && (shared || has_failed(pair)))
		comparison->outcome.failures++;
	report_row(comparison->report, pair, metric, judgement, buf_view(&comparison->message));
	comparison->message.len = 0;
}

/* A row about the case as a whole. */
static void write_case(struct comparison *comparison, const struct pair *pair, enum verdict verdict)
{
	struct judgement judgement = judgement_without_samples(verdict);

	describe_lack(&comparison->message, comparison->table, pair, verdict);
	write_row(comparison, pair, VIEW(""), &judgement);
}

static void write_metric(struct comparison *comparison, const struct pair *pair,
			 const struct metric *metric)
{
	struct buf *message = &comparison->message;
	struct proof proof = metric->varies ? comparison->proof : comparison->proof_for_all;
	bool zero_ok = metric->zero == ZERO_OK || pair->cand->len == 0 ||
		       (metric->zero == ZERO_OK_UNLESS_IDLE && !pair->cand->idle);
	struct judgement judgement =
		judge(metric, proof, zero_ok, &comparison->base, &comparison->cand);

	if (has_failed(pair))
		judgement.verdict = VERDICT_FAILED;
	if (judgement.verdict == VERDICT_FAILED || judgement.n_base == 0 || judgement.n_cand == 0) {
		describe_lack(message, comparison->table, pair, judgement.verdict);
	} else {
		describe_change(message, &judgement, metric, proof);
		describe_gaps(message, pair->base, judgement.n_base, the_base);
		describe_gaps(message, pair->cand, judgement.n_cand, the_candidate);
	}
	write_row(comparison, pair, metric->name, &judgement);
}

static enum verdict verdict_without_metrics(const struct pair *pair)
{
	if (has_failed(pair))
		return VERDICT_FAILED;
	if (pair->cand->len == 0 && pair->base->passed + pair->base->bad > 0)
		return VERDICT_MISSING;
	if (pair->base->passed == 0 && pair->cand->passed > 0)
		return VERDICT_NEW;
	return VERDICT_INCONCLUSIVE;
}

static void write_pair(const struct pair *pair, void *context)
{
	struct comparison *comparison = context;
	bool written = false;

	comparison->outcome.shared += pair->base->len > 0 && pair->cand->len > 0;
	/* The base's other runs are compared, but its bad ones must not be lost among them. */
	if (pair->base->bad > 0 && pair->base->passed > 0 && !has_failed(pair)) {
		write_case(comparison, pair, VERDICT_INCONCLUSIVE);
		written = true;
	}
	for (size_t i = 0; i < comparison->metric_count; i++) {
		take_samples(comparison, pair, i);
		if (comparison->base.len + comparison->cand.len > 0) {
			write_metric(comparison, pair, &comparison->metrics[i]);
			written = true;
		}
	}
	if (!written)
		write_case(comparison, pair, verdict_without_metrics(pair));
}

struct outcome compare(const struct pairs *pairs, struct metric *metrics, bool absent_is_zero,
		       struct report *report)
{
	size_t metric_count = pairs->table->columns->metrics.len;
	struct comparison comparison = {
		.table = pairs->table,
		.metrics = metrics,
		.metric_count = metric_count,
		.absent_is_zero = absent_is_zero,
		.cells = allocate(metric_count, sizeof *comparison.cells),
		.report = report,
	};

	pairs_visit(pairs, survey_pair, &comparison);
	set_proofs(&comparison);
	pairs_visit(pairs, write_pair, &comparison);

	free(comparison.cells);
	numbers_free(&comparison.base);
	numbers_free(&comparison.cand);
	buf_free(&comparison.message);
	return comparison.outcome;
}
