#include "common/gate/rounds.h"

#include <inttypes.h>

void sample_clear(struct sample *sample)
{
	for (size_t i = 0; i < sample->values.len; i++)
		numbers_clear(&sample->values.at[i]);
	sample->rows = sample->why.len = sample->errors.len = sample->traits.len = 0;
	sample->status = STATUS_PASS;
	sample->idle = false;
}

void sample_add_row(struct sample *sample, enum status status, struct view why, struct view errors)
{
	sample->rows++;
	if (status <= sample->status)
		return;
	sample->status = status;
	sample->why.len = sample->errors.len = 0;
	buf_add(&sample->why, why);
	buf_add(&sample->errors, errors);
}

struct numbers *sample_values(struct sample *sample, size_t metric)
{
	while (sample->values.len <= metric)
		ARRAY_PUSH(sample->values, (struct numbers){ 0 });
	return &sample->values.at[metric];
}

void paired_add_metric(struct paired_case *one, struct metric metric, bool is_asked)
{
	ARRAY_PUSH(one->metrics, (struct paired_metric){ metric, is_asked,
							 .test = sequential_start(metric.terms) });
}

static bool has_run(const struct sample *sample)
{
	return sample->rows > 0 && sample->status == STATUS_PASS;
}

static void describe_sample(struct paired_case *one, const char *who, const struct sample *sample,
			    uint64_t round)
{
	buf_printf(buf_separate(&one->why, "; "), "%s %s in round %" PRIu64, who,
		   sample->rows == 0 ? "has no row" : status_in_words(sample->status), round);
	if (sample->why.len > 0)
		buf_printf(&one->why, ": %.*s", VIEW_ARGS(buf_view(&sample->why)));
	if (one->errors.len == 0)
		buf_add(&one->errors, buf_view(&sample->errors));
}

static void describe_ending(struct paired_case *one, uint64_t round, const struct sample *base,
			    const struct sample *cand)
{
	one->why.len = one->errors.len = 0;
	if (base->status == cand->status && base->rows > 0 && cand->rows > 0 &&
	    view_equal(buf_view(&base->why), buf_view(&cand->why))) {
		describe_sample(one, "each side", cand, round);
	} else if (MAX(base->status, cand->status) == STATUS_PASS) {
		describe_sample(one, base->rows > 0 ? "the candidate" : "the base",
				base->rows > 0 ? cand : base, round);
	} else {
		if (cand->status != STATUS_PASS)
			describe_sample(one, "the candidate", cand, round);
		if (base->status != STATUS_PASS)
			describe_sample(one, "the base", base, round);
	}
}

/* For a round in which a side did not run. Only in the first may that mean a new or a lost case. */
static enum verdict ending_of(const struct paired_case *one, const struct sample *base,
			      const struct sample *cand)
{
	if (status_is_bad(MAX(base->status, cand->status)) || one->rounds > 0)
		return VERDICT_FAILED;
	if (has_run(base))
		return VERDICT_MISSING;
	return has_run(cand) ? VERDICT_NEW : VERDICT_INCONCLUSIVE;
}

static void add_values(struct paired_metric *judged, uint64_t round, size_t metric,
		       struct sample *base, struct sample *cand)
{
	struct numbers *base_values = sample_values(base, metric);
	struct numbers *cand_values = sample_values(cand, metric);
	bool is_first = judged->test.base.len == 0;

	judged->lack = VERDICT_UNCHECKED;
	if (base_values->len == 0 || cand_values->len == 0) {
		const char *lack =
			cand_values->len > 0 ? "the base did not measure" : "neither side measured";

		if (base_values->len > 0) {
			judged->lack = VERDICT_MISSING;
			lack = "the candidate did not measure";
		} else if (cand_values->len > 0 && is_first && !judged->is_asked) {
			judged->lack = VERDICT_NEW;
		}
		buf_printf(&judged->why, "%s this in round %" PRIu64, lack, round);
	} else if (metric_agree(&judged->metric, buf_view(&base->traits), buf_view(&cand->traits),
				&judged->why)) {
		if (is_first) {
			judged->test.terms = judged->metric.terms;
			judged->test.terms.is_timed = is_time_or_rate(judged->metric.unit);
		}
		sequential_add(&judged->test, numbers_percentile(base_values, 50),
			       numbers_percentile(cand_values, 50));
	}
}

void paired_add_round(struct paired_case *one, uint64_t round, struct sample *base,
		      struct sample *cand)
{
	/* A base that fails once is broken. One that fails from the start lacks the benchmark. */
	if (one->seen++ == one->base_failures && base->status == STATUS_FAIL &&
	    cand->status == STATUS_PASS) {
		if (one->base_failures++ == 0)
			describe_ending(one, round, base, cand);
		one->ending = one->base_failures == 1 ? VERDICT_FAILED
			      : has_run(cand)         ? VERDICT_NEW
						      : VERDICT_MISSING;
		return;
	}
	if (paired_has_failed(one))
		return;
	/* A case stays ended, but no bad row is lost in it. */
	if (one->why.len > 0 && !status_is_bad(MAX(base->status, cand->status))) {
		/* A side that turns up late was not absent: it lost a round. */
		if ((has_run(base) && (one->ending != VERDICT_MISSING || one->base_failures > 0)) ||
		    (has_run(cand) && one->ending != VERDICT_NEW))
			one->ending = VERDICT_FAILED;
		return;
	}
	if (!has_run(base) || !has_run(cand)) {
		one->ending = ending_of(one, base, cand);
		describe_ending(one, round, base, cand);
		return;
	}
	one->rounds++;
	one->shown += work_is_shown(base->work, cand->work);
	one->idle |= cand->idle;
	for (size_t i = 0; i < one->metrics.len; i++)
		if (one->metrics.at[i].why.len == 0)
			add_values(&one->metrics.at[i], round, i, base, cand);
}

static struct test_context context_of(const struct paired_cases *all, const struct paired_case *one)
{
	return (struct test_context){ .tests = MAX(all->tests, 1) * all->shards,
				      .least_rounds = one->least_rounds };
}

void paired_weigh(struct paired_cases *all)
{
	struct intern coarse = { 0 }; /* the names of the metrics that flicker */

	all->tests = 0;
	for (size_t number = 0; number < all->cases.len; number++) {
		for (size_t i = 0; i < all->cases.at[number].metrics.len; i++) {
			const struct paired_metric *judged = &all->cases.at[number].metrics.at[i];

			all->tests += judged->test.base.len > 0;
			if (sequential_flickers(&judged->test))
				intern_add(&coarse, judged->metric.name);
		}
	}
	FOR_EACH (one, all->cases) {
		struct test_context context = context_of(all, one);

		FOR_EACH (metric, one->metrics) {
			context.is_coarse = intern_find(&coarse, metric->metric.name) != NOT_FOUND;
			sequential_weigh(&metric->test, context);
		}
	}
	intern_free(&coarse);
}

bool paired_is_open(const struct paired_case *one)
{
	for (size_t i = 0; one->why.len == 0 && i < one->metrics.len; i++)
		if (one->metrics.at[i].why.len == 0 &&
		    one->metrics.at[i].test.verdict == VERDICT_INCONCLUSIVE)
			return true;
	return false;
}

struct judgement paired_judgement(const struct paired_case *one, size_t metric)
{
	const struct paired_metric *judged = &one->metrics.at[metric];
	struct judgement judgement =
		sequential_judgement(&judged->test, is_zero_ok(&judged->metric, one->idle));

	judgement.owes_proof = true;
	if (one->why.len > 0 || judged->why.len > 0)
		judgement.verdict = one->why.len > 0 ? one->ending : judged->lack;
	else if (judged->test.rounds == 0)
		judgement.was_cut_off = true;
	else if (2 * one->shown <= one->rounds)
		work_doubt(&judgement, &judged->metric);
	return judgement;
}

static void describe_stop(struct remarks *remarks, const struct sequential *test,
			  struct test_context context, const char *stop)
{
	struct buf *note = &remarks->note;

	if (test->verdict == VERDICT_INCONCLUSIVE) {
		buf_printf(buf_separate(note, "; "), "undecided after %zu round%s, as %s",
			   test->rounds, test->rounds == 1 ? "" : "s", stop);
		if (test->rounds > 0)
			buf_printf(note, "; it would take about %zu more",
				   sequential_rounds_wanted(test, context));
	} else if (test->is_exact && note->len == 0) {
		buf_printf(&remarks->summary, "; both sides repeated themselves in %zu rounds",
			   test->rounds);
	} else if (note->len == 0) {
		buf_add_str(&remarks->summary, test->verdict == VERDICT_SAME
						       ? "; proven not worse by twice the margin"
						       : "; the change is proven");
	}
}

/* Otherwise the change would seem to contradict the two medians beside it. */
static void describe_drift(struct buf *note, const struct judgement *judgement)
{
	double of_medians = percent_of_base(judgement, judgement->cand.real - judgement->base.real);

	if (!judgement->is_paired || !(fabs(of_medians - judgement->pct) >
				       MAX(judgement->margin_pct / 2, fabs(judgement->pct) / 10)))
		return;
	buf_add_part(note, "; ",
		     VIEW("the change is the median of the rounds, which drift does not move"));
}

static void put_rounds(struct comparison_writer *writer, const struct sequential *test)
{
	struct buf *text = &writer->text;

	text->len = 0;
	for (size_t i = 0; i < test->rounds; i++) {
		buf_separate(text, " ");

		char *to = buf_room(text, 2 * NUMBER_ROOM + 1);

		to = format_number(to, numbers_get(&test->base, i));
		*to++ = ':';
		buf_written(text, format_number(to, numbers_get(&test->cand, i)));
	}
	tsv_put_uint(&writer->out, test->rounds);
	tsv_put(&writer->out, buf_view(text));
}

void paired_write(const struct paired_cases *all, const struct paired_case *one,
		  struct comparison_writer *writer, struct row_name name, const char *stop)
{
	struct remarks remarks = { 0 };

	for (size_t i = 0; i < one->metrics.len; i++) {
		const struct paired_metric *judged = &one->metrics.at[i];
		struct judgement judgement = paired_judgement(one, i);

		if (one->why.len > 0 || judged->why.len > 0) {
			buf_add(&remarks.note,
				buf_view(one->why.len > 0 ? &one->why : &judged->why));
		} else {
			if (judged->test.rounds > 0)
				describe_change(&remarks, &judgement, &judged->metric);
			describe_stop(&remarks, &judged->test, context_of(all, one), stop);
			describe_drift(&remarks.note, &judgement);
			buf_add_part(&remarks.note, "; ", buf_view(&one->note));
		}
		comparison_put_name(writer, name);
		comparison_put(writer, &judged->metric, &judgement, &remarks);
		put_rounds(writer, &judged->test);
		comparison_end_row(writer, buf_view(&one->errors));
	}
	buf_free(&remarks.summary);
	buf_free(&remarks.note);
}
