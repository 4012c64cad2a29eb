#include "cmd/tsv-diff/compare.h"

#include "cmd/tsv-diff/absence.h"
#include "cmd/tsv-diff/message.h"
#include "cmd/tsv-diff/pooling.h"
#include "common/io/parallel.h"
#include "common/stream/migration.h"

static const char the_base[] = "the base";
static const char the_candidate[] = "the candidate";

/* How far two launches of one program commonly differ on a shared machine. */
static const double launch_spread_pct = 10;

/* What all the cases together show of a metric. */
struct overview {
	struct metric metric;
	size_t cells; /* the cases in which both sides measured it */
	bool is_measured, varies;
};

/* About how many values a thread takes at a time. */
enum { SPAN_VALUES = 2048, FEWEST_SHARED_VALUES = 16 * SPAN_VALUES };

/* Each thread has a copy, whose findings go to the first in the order of the cases. */
struct comparer {
	struct comparer *first;
	const struct pairs *pairs;
	void (*visit)(const struct pair *pair, void *comparer);
	struct span span; /* in hand; for the first, the last that was taken */
	const struct sample_table *table;
	struct request request;
	struct overview *metrics;
	size_t metric_count;
	struct absence absence;
	struct proof proof;         /* among the cells that are tested */
	struct proof proof_for_all; /* if the exact ones were tested too */
	struct numbers base, cand;  /* the samples in hand */
	struct remarks remarks;
	struct comparison_writer writer;
	struct tally tally;
	struct outcome outcome;
};

static void add_zeros(struct numbers *samples, size_t count)
{
	while (count-- > 0)
		numbers_add(samples, number_of_integer(0));
}

/* Adds a zero for each run that lacks the case, and returns whether there are runs to go by. */
static bool fill_absent_runs(struct comparer *comparer, size_t key, size_t variant,
			     const struct side *side, struct numbers *samples)
{
	size_t runs = absence_runs(&comparer->absence, key, variant);

	if (runs > side->passed && (side->len == 0 || samples->len > 0))
		add_zeros(samples, runs - side->passed);
	return runs > 0;
}

static void take_samples(struct comparer *comparer, const struct pair *pair, size_t metric)
{
	struct numbers *base = &comparer->base, *cand = &comparer->cand;

	side_samples(comparer->table, pair->base, metric, base);
	side_samples(comparer->table, pair->cand, metric, cand);
	if (!comparer->request.absent_is_zero || base->len + cand->len == 0)
		return;

	bool base_has_runs =
		fill_absent_runs(comparer, pair->key, comparer->pairs->base, pair->base, base);
	bool cand_has_runs =
		fill_absent_runs(comparer, pair->key, pair->candidate, pair->cand, cand);

	if (!base_has_runs && pair->base->len == 0)
		add_zeros(base, cand->len);
	if (!cand_has_runs && pair->cand->len == 0)
		add_zeros(cand, base->len);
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
	struct comparer *comparer = context;

	for (size_t i = 0; i < comparer->metric_count; i++) {
		struct overview *metric = &comparer->metrics[i];

		take_samples(comparer, pair, i);
		metric->is_measured |= comparer->base.len + comparer->cand.len > 0;
		if (comparer->base.len == 0 || comparer->cand.len == 0)
			continue;
		metric->cells++;
		if (!metric->varies)
			metric->varies = varies(&comparer->base) || varies(&comparer->cand);
	}
}

static void set_proofs(struct comparer *comparer)
{
	size_t tested = 0;

	for (size_t i = 0; i < comparer->metric_count; i++) {
		comparer->outcome.compared += comparer->metrics[i].cells;
		if (comparer->metrics[i].varies)
			tested += comparer->metrics[i].cells;
	}
	comparer->proof = proof_among(tested);
	comparer->proof_for_all = proof_among(comparer->outcome.compared);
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

static void describe_failure(struct buf *to, const struct sample_table *table,
			     const struct pair *pair)
{
	if (pair->cand->bad > 0)
		describe_side(to, table, pair->cand, the_candidate);
	if (pair->base->bad > 0)
		describe_side(buf_separate(to, "; "), table, pair->base, the_base);
}

/* For any verdict that is not about a change. */
static void describe_lack(struct buf *to, const struct sample_table *table, const struct pair *pair,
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

struct row_name name_of(const struct sample_table *table, const struct pair *pair)
{
	return (struct row_name){ intern_key(&table->keys, pair->key), table->columns->keys.len,
				  intern_key(&table->variants, pair->candidate) };
}

static void write_row(struct comparer *comparer, const struct pair *pair,
		      const struct metric *metric, const struct judgement *judgement)
{
	const struct side *to_blame = pair->cand->bad > 0 ? pair->cand : pair->base;
	bool shared = pair->base->len > 0 && pair->cand->len > 0;
	struct view errors = { 0 };

	if (comparer->request.failing.verdict[judgement->verdict] && (shared || has_failed(pair)))
		comparer->outcome.failures++;
	if (judgement->verdict == VERDICT_FAILED)
		errors = complaint_of(comparer->table, to_blame->worst).errors;
	comparison_put_name(&comparer->writer, name_of(comparer->table, pair));
	comparison_put(&comparer->writer, metric, judgement, &comparer->remarks);
	comparison_end_row(&comparer->writer, errors);
}

/* A row about the case as a whole. */
static void write_case(struct comparer *comparer, const struct pair *pair, enum verdict verdict)
{
	struct judgement judgement = judgement_without_samples(verdict);

	describe_lack(&comparer->remarks.note, comparer->table, pair, verdict);
	write_row(comparer, pair, NULL, &judgement);
}

/* The note says what was not checked. */
static void write_unchecked(struct comparer *comparer, const struct pair *pair,
			    const struct metric *metric)
{
	struct judgement judgement = judgement_without_samples(VERDICT_UNCHECKED);

	write_row(comparer, pair, metric, &judgement);
}

static struct evidence evidence_of(const struct comparer *comparer, const struct pair *pair,
				   const struct overview *overview, const struct metric *metric)
{
	bool is_one_run = pair->base->is_one_run || pair->cand->is_one_run;
	bool is_noisy = overview->varies || is_time_or_rate(metric->unit) || metric->is_coarse;

	return (struct evidence){
		.proof = overview->varies ? comparer->proof : comparer->proof_for_all,
		.varies = overview->varies,
		.zero_ok = pair->cand->len == 0 || is_zero_ok(metric, pair->cand->idle),
		.allowance_pct = is_one_run && is_noisy ? launch_spread_pct : 0,
	};
}

static void write_metric(struct comparer *comparer, const struct pair *pair,
			 const struct overview *overview)
{
	struct buf *note = &comparer->remarks.note;
	struct metric metric = overview->metric;
	struct view of_base = comparer->base.len > 0 ? pair->base->traits : pair->cand->traits;
	struct view of_cand = comparer->cand.len > 0 ? pair->cand->traits : of_base;

	migration_lend_traits(&comparer->table->columns->header, &of_base, &of_cand);
	if (!has_failed(pair) && !metric_agree(&metric, of_base, of_cand, note)) {
		write_unchecked(comparer, pair, &metric);
		return;
	}

	struct evidence evidence = evidence_of(comparer, pair, overview, &metric);
	struct judgement judgement =
		judge(metric.terms, evidence, &comparer->base, &comparer->cand);

	if (has_failed(pair))
		judgement.verdict = VERDICT_FAILED;
	if (judgement.verdict == VERDICT_FAILED || judgement.n_base == 0 || judgement.n_cand == 0) {
		describe_lack(note, comparer->table, pair, judgement.verdict);
	} else {
		/* A side that counts as zero has no row. */
		if (pair->base->len > 0 && pair->cand->len > 0 &&
		    !work_is_shown(work_of(comparer->table, pair->base->rows[pair->base->len - 1]),
				   work_of(comparer->table, pair->cand->rows[pair->cand->len - 1])))
			work_doubt(&judgement, &metric);
		describe_change(&comparer->remarks, &judgement, &metric);
		describe_doubt(note, &judgement, evidence);
		describe_noise(note, &judgement, &metric);
		describe_allowance(note, evidence);
		describe_gaps(note, comparer->table, pair->base, judgement.n_base, the_base);
		describe_gaps(note, comparer->table, pair->cand, judgement.n_cand, the_candidate);
	}
	write_row(comparer, pair, &metric, &judgement);
}

/* A pattern may match what only some cases measure, but a name asks for it in each. */
static bool is_owed(const struct comparer *comparer, size_t metric)
{
	const struct overview *overview = &comparer->metrics[metric];

	return is_metric_named(comparer->request.chosen, overview->metric.name) ||
	       (is_choice_made(comparer->request.chosen) && !overview->is_measured);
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
	struct comparer *comparer = context;
	bool both_ran = pair->base->passed > 0 && pair->cand->passed > 0 && !has_failed(pair);
	bool written = false;

	comparer->outcome.shared += pair->base->len > 0 && pair->cand->len > 0;
	/* The base's other runs are compared, but its bad ones must not be lost among them. */
	if (pair->base->bad > 0 && pair->base->passed > 0 && !has_failed(pair)) {
		write_case(comparer, pair, VERDICT_INCONCLUSIVE);
		written = true;
	}
	for (size_t i = 0; i < comparer->metric_count; i++) {
		take_samples(comparer, pair, i);
		if (comparer->base.len + comparer->cand.len > 0) {
			write_metric(comparer, pair, &comparer->metrics[i]);
			written = true;
		} else if (both_ran && is_owed(comparer, i)) {
			buf_add_str(&comparer->remarks.note, "neither side measured this");
			write_unchecked(comparer, pair, &comparer->metrics[i].metric);
			written = true;
		}
	}
	if (!written)
		write_case(comparer, pair, verdict_without_metrics(pair));
	else if (describe_pooling(&comparer->remarks.note, comparer->table, pair))
		write_unchecked(comparer, pair, NULL);
}

struct comparison_writer start_comparison(const struct columns *columns, struct request request,
					  const char *more, struct tally *tally)
{
	column_list keys = { 0 };

	ARRAY_APPEND(keys, columns->keys);
	if (columns->by != NOT_FOUND)
		ARRAY_PUSH(keys, columns->by);

	struct comparison_writer writer =
		comparison_start(&columns->header, &keys, more, request.failing, tally);

	comparison_check_higher(&writer, request.terms, &columns->header);
	return writer;
}

static void start_copy(void *worker, struct output *out)
{
	struct comparer *copy = worker;

	copy->metrics = duplicate(copy->metrics, copy->metric_count * sizeof *copy->metrics);
	for (size_t i = 0; i < copy->metric_count; i++)
		copy->metrics[i].cells = 0;
	copy->writer.out.output = out;
	copy->writer.tally = &copy->tally;
	copy->writer.text = (struct buf){ 0 };
	copy->outcome = (struct outcome){ 0 };
}

static bool take_span(void *worker)
{
	struct comparer *copy = worker;
	size_t rows = SPAN_VALUES / (copy->metric_count + 1) + 1;

	copy->span = copy->first->span = pairs_span(copy->pairs, copy->first->span.end, rows);
	return copy->span.end > copy->span.start;
}

static void visit_span(void *worker)
{
	struct comparer *copy = worker;

	pairs_visit(copy->pairs, copy->span, copy->visit, copy);
}

static void merge_copy(void *worker)
{
	struct comparer *copy = worker, *first = copy->first;

	for (size_t i = 0; i < first->metric_count; i++) {
		first->metrics[i].cells += copy->metrics[i].cells;
		first->metrics[i].is_measured |= copy->metrics[i].is_measured;
		first->metrics[i].varies |= copy->metrics[i].varies;
	}
	for (enum status status = 0; status < STATUS_COUNT; status++)
		first->writer.tally->count[status] += copy->tally.count[status];
	first->outcome.failures += copy->outcome.failures;
	first->outcome.shared += copy->outcome.shared;
}

static void visit_all(struct comparer *first, void (*visit)(const struct pair *, void *))
{
	bool is_large = first->table->rows.len * first->metric_count >= FEWEST_SHARED_VALUES;

	first->visit = visit;
	first->span = (struct span){ 0 };
	work_in_order((struct ordered_work){ first, sizeof *first, start_copy, take_span,
					     visit_span, .stop = merge_copy },
		      is_large ? thread_count() : 1);
}

struct outcome compare(const struct pairs *pairs, struct request request, struct tally *tally)
{
	const struct columns *columns = pairs->table->columns;
	bool has_stderr = header_find_measure(&columns->header, STDERR_COLUMN) != NOT_FOUND;
	struct comparer comparer = {
		.first = &comparer,
		.table = pairs->table,
		.pairs = pairs,
		.writer.tally = tally,
		.request = request,
		.metrics = allocate(columns->metrics.len, sizeof *comparer.metrics),
		.metric_count = columns->metrics.len,
	};

	for (size_t i = 0; i < columns->metrics.len; i++)
		comparer.metrics[i].metric =
			metric_for(request.terms, &columns->header, columns->metrics.at[i]);
	if (request.absent_is_zero)
		comparer.absence = absence_count(pairs->table);
	visit_all(&comparer, survey_pair);
	set_proofs(&comparer);
	comparer.writer =
		start_comparison(columns, request, has_stderr ? STDERR_COLUMN : "", tally);
	visit_all(&comparer, write_pair);

	return comparer.outcome;
}
