#include "common/gate/contest.h"

#include <inttypes.h>

void turn_clear(struct turn *turn, const struct contest *contest)
{
	if (!turn->values)
		turn->values = allocate(contest->metrics.len, sizeof *turn->values);
	for (size_t i = 0; i < contest->metrics.len; i++)
		numbers_clear(&turn->values[i]);
	turn->rows = turn->why.len = turn->errors.len = turn->traits.len = 0;
	turn->status = STATUS_PASS;
	turn->idle = false;
}

void turn_add(struct turn *turn, enum status status, struct view why, struct view errors)
{
	turn->rows++;
	if (status <= turn->status)
		return;
	turn->status = status;
	turn->why.len = turn->errors.len = 0;
	buf_add(&turn->why, why);
	buf_add(&turn->errors, errors);
}

size_t contest_add_duel(struct contest *contest)
{
	struct duel duel = { .bouts = allocate(contest->metrics.len, sizeof *duel.bouts) };

	for (size_t i = 0; i < contest->metrics.len; i++) {
		duel.bouts[i].metric = contest->metrics.at[i];
		duel.bouts[i].trial = trial_start(contest->metrics.at[i].terms);
	}
	ARRAY_PUSH(contest->duels, duel);
	return contest->duels.len - 1;
}

static bool has_run(const struct turn *turn)
{
	return turn->rows > 0 && turn->status == STATUS_PASS;
}

static void describe_turn(struct duel *duel, const char *who, const struct turn *turn,
			  uint64_t round)
{
	buf_separate(&duel->why, "; ");
	buf_printf(&duel->why, "%s %s in round %" PRIu64, who,
		   turn->rows == 0 ? "has no row" : status_in_words(turn->status), round);
	if (turn->why.len > 0)
		buf_printf(&duel->why, ": %.*s", VIEW_ARGS(buf_view(&turn->why)));
	if (duel->errors.len == 0)
		buf_add(&duel->errors, buf_view(&turn->errors));
}

static void describe_ending(struct duel *duel, uint64_t round, const struct turn *base,
			    const struct turn *cand)
{
	if (base->status == cand->status && base->rows > 0 && cand->rows > 0 &&
	    view_equal(buf_view(&base->why), buf_view(&cand->why))) {
		describe_turn(duel, "each side", cand, round);
	} else if (MAX(base->status, cand->status) == STATUS_PASS) {
		describe_turn(duel, base->rows > 0 ? "the candidate" : "the base",
			      base->rows > 0 ? cand : base, round);
	} else {
		if (cand->status != STATUS_PASS)
			describe_turn(duel, "the candidate", cand, round);
		if (base->status != STATUS_PASS)
			describe_turn(duel, "the base", base, round);
	}
}

/* For a round in which a side did not run. Only in the first may that mean a new or a lost case. */
static enum verdict ending_of(const struct duel *duel, const struct turn *base,
			      const struct turn *cand)
{
	if (status_is_bad(MAX(base->status, cand->status)) || duel->rounds > 0)
		return VERDICT_FAILED;
	if (has_run(base))
		return VERDICT_MISSING;
	return has_run(cand) ? VERDICT_NEW : VERDICT_INCONCLUSIVE;
}

static void play_bout(struct bout *bout, uint64_t round, size_t metric, struct turn *base,
		      struct turn *cand)
{
	struct numbers *base_values = &base->values[metric], *cand_values = &cand->values[metric];

	bout->lack = VERDICT_UNCHECKED;
	if (base_values->len == 0 || cand_values->len == 0) {
		const char *lack =
			cand_values->len > 0 ? "the base did not measure" : "neither side measured";

		if (base_values->len > 0) {
			bout->lack = VERDICT_MISSING;
			lack = "the candidate did not measure";
		}
		buf_printf(&bout->why, "%s this in round %" PRIu64, lack, round);
	} else if (metric_agree(&bout->metric, buf_view(&base->traits), buf_view(&cand->traits),
				&bout->why)) {
		if (bout->trial.base.len == 0)
			bout->trial.terms = bout->metric.terms;
		trial_add(&bout->trial, numbers_percentile(base_values, 50),
			  numbers_percentile(cand_values, 50));
	}
}

void duel_play(const struct contest *contest, struct duel *duel, uint64_t round, struct turn *base,
	       struct turn *cand)
{
	if (duel->why.len > 0 && duel->ending == VERDICT_FAILED)
		return;
	/* A duel stays ended, but no bad row is lost in it. */
	if (duel->why.len > 0 && !status_is_bad(MAX(base->status, cand->status))) {
		/* A side that turns up late was not absent: it lost a round. */
		if ((has_run(base) && duel->ending != VERDICT_MISSING) ||
		    (has_run(cand) && duel->ending != VERDICT_NEW))
			duel->ending = VERDICT_FAILED;
		return;
	}
	if (!has_run(base) || !has_run(cand)) {
		duel->ending = ending_of(duel, base, cand);
		duel->why.len = 0;
		describe_ending(duel, round, base, cand);
		return;
	}
	duel->rounds++;
	duel->idle |= cand->idle;
	for (size_t i = 0; i < contest->metrics.len; i++)
		if (duel->bouts[i].why.len == 0)
			play_bout(&duel->bouts[i], round, i, base, cand);
}

static struct standard standard_of(const struct contest *contest)
{
	return (struct standard){ .trials = MAX(contest->trials, 1) * contest->shares };
}

void contest_weigh(struct contest *contest)
{
	struct duel *duels = contest->duels.at;

	contest->trials = 0;
	for (size_t i = 0; i < contest->duels.len; i++)
		for (size_t metric = 0; metric < contest->metrics.len; metric++)
			contest->trials += duels[i].bouts[metric].trial.base.len > 0;
	for (size_t metric = 0; metric < contest->metrics.len; metric++) {
		struct standard standard = standard_of(contest);

		for (size_t i = 0; i < contest->duels.len; i++)
			standard.is_coarse |= trial_flickers(&duels[i].bouts[metric].trial);
		for (size_t i = 0; i < contest->duels.len; i++)
			trial_weigh(&duels[i].bouts[metric].trial, standard);
	}
}

bool duel_is_open(const struct contest *contest, const struct duel *duel)
{
	for (size_t i = 0; duel->why.len == 0 && i < contest->metrics.len; i++)
		if (duel->bouts[i].why.len == 0 &&
		    duel->bouts[i].trial.verdict == VERDICT_INCONCLUSIVE)
			return true;
	return false;
}

static void describe_stop(struct buf *note, const struct contest *contest,
			  const struct trial *trial, const char *stop)
{
	buf_separate(note, "; ");
	if (trial->is_exact) {
		buf_printf(note, "both sides repeated themselves in %zu rounds", trial->rounds);
	} else if (trial->verdict == VERDICT_INCONCLUSIVE) {
		buf_printf(note, "undecided after %zu round%s, as %s", trial->rounds,
			   trial->rounds == 1 ? "" : "s", stop);
		if (trial->rounds > 0)
			buf_printf(note, "; it would take about %zu more",
				   trial_rounds_wanted(trial, standard_of(contest)));
	} else {
		buf_add_str(note, trial->verdict == VERDICT_SAME
					  ? "proven not worse by twice the margin"
					  : "the change is proven");
	}
}

static void put_rounds(struct comparison_writer *writer, const struct trial *trial)
{
	struct buf *text = &writer->text;

	text->len = 0;
	for (size_t i = 0; i < trial->rounds; i++) {
		buf_separate(text, " ");

		char *to = buf_room(text, 2 * NUMBER_ROOM + 1);

		to = format_number(to, numbers_get(&trial->base, i));
		*to++ = ':';
		buf_written(text, format_number(to, numbers_get(&trial->cand, i)));
	}
	tsv_put_uint(&writer->out, trial->rounds);
	tsv_put(&writer->out, buf_view(text));
}

void duel_write(const struct contest *contest, const struct duel *duel,
		struct comparison_writer *writer, struct row_name name, const char *stop)
{
	struct remarks remarks = { 0 };

	for (size_t i = 0; i < contest->metrics.len; i++) {
		const struct bout *bout = &duel->bouts[i];
		struct judgement judgement =
			trial_judgement(&bout->trial, is_zero_ok(&bout->metric, duel->idle));

		if (duel->why.len > 0 || bout->why.len > 0) {
			judgement.verdict = duel->why.len > 0 ? duel->ending : bout->lack;
			buf_add(&remarks.note,
				buf_view(duel->why.len > 0 ? &duel->why : &bout->why));
		} else {
			if (bout->trial.rounds > 0)
				describe_change(&remarks, &judgement, &bout->metric);
			describe_stop(&remarks.note, contest, &bout->trial, stop);
		}
		judgement.owes_proof = true;
		comparison_put_name(writer, name);
		comparison_put(writer, &bout->metric, &judgement, &remarks);
		put_rounds(writer, &bout->trial);
		comparison_end_row(writer, buf_view(&duel->errors));
	}
	buf_free(&remarks.summary);
	buf_free(&remarks.note);
}
