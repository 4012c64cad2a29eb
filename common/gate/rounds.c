#include "common/gate/rounds.h"

#include <inttypes.h>

void sample_clear(struct sample *sample, const struct paired_cases *all)
{
	if (!sample->values)
		sample->values = allocate(all->metrics.len, sizeof *sample->values);
	for (size_t i = 0; i < all->metrics.len; i++)
		numbers_clear(&sample->values[i]);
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

size_t paired_add_case(struct paired_cases *all)
{
	struct paired_case one = { .metrics = allocate(all->metrics.len, sizeof *one.metrics) };

	for (size_t i = 0; i < all->metrics.len; i++) {
		one.metrics[i].metric = all->metrics.at[i];
		one.metrics[i].test = sequential_start(all->metrics.at[i].terms);
	}
	ARRAY_PUSH(all->cases, one);
	return all->cases.len - 1;
}

static bool has_run(const struct sample *sample)
{
	return sample->rows > 0 && sample->status == STATUS_PASS;
}

static void describe_sample(struct paired_case *one, const char *who, const struct sample *sample,
			    uint64_t round)
{
	buf_separate(&one->why, "; ");
	buf_printf(&one->why, "%s %s in round %" PRIu64, who,
		   sample->rows == 0 ? "has no row" : status_in_words(sample->status), round);
	if (sample->why.len > 0)
		buf_printf(&one->why, ": %.*s", VIEW_ARGS(buf_view(&sample->why)));
	if (one->errors.len == 0)
		buf_add(&one->errors, buf_view(&sample->errors));
}

static void describe_ending(struct paired_case *one, uint64_t round, const struct sample *base,
			    const struct sample *cand)
{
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
	struct numbers *base_values = &base->values[metric], *cand_values = &cand->values[metric];

	judged->lack = VERDICT_UNCHECKED;
	if (base_values->len == 0 || cand_values->len == 0) {
		const char *lack =
			cand_values->len > 0 ? "the base did not measure" : "neither side measured";

		if (base_values->len > 0) {
			judged->lack = VERDICT_MISSING;
			lack = "the candidate did not measure";
		}
		buf_printf(&judged->why, "%s this in round %" PRIu64, lack, round);
	} else if (metric_agree(&judged->metric, buf_view(&base->traits), buf_view(&cand->traits),
				&judged->why)) {
		if (judged->test.base.len == 0)
			judged->test.terms = judged->metric.terms;
		sequential_add(&judged->test, numbers_percentile(base_values, 50),
			       numbers_percentile(cand_values, 50));
	}
}

void paired_add_round(const struct paired_cases *all, struct paired_case *one, uint64_t round,
		      struct sample *base, struct sample *cand)
{
	if (one->why.len > 0 && one->ending == VERDICT_FAILED)
		return;
	/* A case stays ended, but no bad row is lost in it. */
	if (one->why.len > 0 && !status_is_bad(MAX(base->status, cand->status))) {
		/* A side that turns up late was not absent: it lost a round. */
		if ((has_run(base) && one->ending != VERDICT_MISSING) ||
		    (has_run(cand) && one->ending != VERDICT_NEW))
			one->ending = VERDICT_FAILED;
		return;
	}
	if (!has_run(base) || !has_run(cand)) {
		one->ending = ending_of(one, base, cand);
		one->why.len = 0;
		describe_ending(one, round, base, cand);
		return;
	}
	one->rounds++;
	one->idle |= cand->idle;
	for (size_t i = 0; i < all->metrics.len; i++)
		if (one->metrics[i].why.len == 0)
			add_values(&one->metrics[i], round, i, base, cand);
}

static struct test_context context_of(const struct paired_cases *all)
{
	return (struct test_context){ .tests = MAX(all->tests, 1) * all->shards };
}

void paired_weigh(struct paired_cases *all)
{
	struct paired_case *cases = all->cases.at;

	all->tests = 0;
	for (size_t i = 0; i < all->cases.len; i++)
		for (size_t metric = 0; metric < all->metrics.len; metric++)
			all->tests += cases[i].metrics[metric].test.base.len > 0;
	for (size_t metric = 0; metric < all->metrics.len; metric++) {
		struct test_context context = context_of(all);

		for (size_t i = 0; i < all->cases.len; i++)
			context.is_coarse |= sequential_flickers(&cases[i].metrics[metric].test);
		for (size_t i = 0; i < all->cases.len; i++)
			sequential_weigh(&cases[i].metrics[metric].test, context);
	}
}

bool paired_is_open(const struct paired_cases *all, const struct paired_case *one)
{
	for (size_t i = 0; one->why.len == 0 && i < all->metrics.len; i++)
		if (one->metrics[i].why.len == 0 &&
		    one->metrics[i].test.verdict == VERDICT_INCONCLUSIVE)
			return true;
	return false;
}

static void describe_stop(struct buf *note, const struct paired_cases *all,
			  const struct sequential *test, const char *stop)
{
	buf_separate(note, "; ");
	if (test->is_exact) {
		buf_printf(note, "both sides repeated themselves in %zu rounds", test->rounds);
	} else if (test->verdict == VERDICT_INCONCLUSIVE) {
		buf_printf(note, "undecided after %zu round%s, as %s", test->rounds,
			   test->rounds == 1 ? "" : "s", stop);
		if (test->rounds > 0)
			buf_printf(note, "; it would take about %zu more",
				   sequential_rounds_wanted(test, context_of(all)));
	} else {
		buf_add_str(note, test->verdict == VERDICT_SAME
					  ? "proven not worse by twice the margin"
					  : "the change is proven");
	}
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

	for (size_t i = 0; i < all->metrics.len; i++) {
		const struct paired_metric *judged = &one->metrics[i];
		struct judgement judgement =
			sequential_judgement(&judged->test, is_zero_ok(&judged->metric, one->idle));

		if (one->why.len > 0 || judged->why.len > 0) {
			judgement.verdict = one->why.len > 0 ? one->ending : judged->lack;
			buf_add(&remarks.note,
				buf_view(one->why.len > 0 ? &one->why : &judged->why));
		} else {
			if (judged->test.rounds > 0)
				describe_change(&remarks, &judgement, &judged->metric);
			describe_stop(&remarks.note, all, &judged->test, stop);
		}
		judgement.owes_proof = true;
		comparison_put_name(writer, name);
		comparison_put(writer, &judged->metric, &judgement, &remarks);
		put_rounds(writer, &judged->test);
		comparison_end_row(writer, buf_view(&one->errors));
	}
	buf_free(&remarks.summary);
	buf_free(&remarks.note);
}
