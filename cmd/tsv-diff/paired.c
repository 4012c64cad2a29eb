#include "cmd/tsv-diff/paired.h"

#include "cmd/tsv-diff/pooling.h"
#include "common/gate/contest.h"

/* A side's rows in the order of their rounds. */
struct course {
	ARRAY(struct step) steps;
	size_t next;
	struct turn turn;
};

struct step {
	struct round round;
	uint32_t row;
};

struct replay {
	const struct sample_table *table;
	struct contest contest;
	struct course base, cand;
	size_t written; /* duels */
	struct comparison_writer writer;
	struct remarks remarks;
	struct outcome outcome;
};

static int compare_rounds(struct round a, struct round b)
{
	if (a.file != b.file)
		return a.file < b.file ? -1 : 1;
	return (a.iteration > b.iteration) - (a.iteration < b.iteration);
}

static int compare_steps(const void *left, const void *right)
{
	const struct step *a = left, *b = right;
	int order = compare_rounds(a->round, b->round);

	return order != 0 ? order : (a->row > b->row) - (a->row < b->row);
}

static void start_course(struct course *course, const struct sample_table *table,
			 const struct side *side)
{
	course->steps.len = course->next = 0;
	for (size_t i = 0; i < side->len; i++)
		ARRAY_PUSH(course->steps,
			   (struct step){ table->rounds.at[side->rows[i]], side->rows[i] });
	if (side->len > 1)
		qsort(course->steps.at, side->len, sizeof *course->steps.at, compare_steps);
}

/* NULL at the end. */
static const struct step *next_step(const struct course *course)
{
	return course->next < course->steps.len ? &course->steps.at[course->next] : NULL;
}

static void take_row(struct turn *turn, const struct sample_table *table, uint32_t place)
{
	const struct row *row = &table->rows.at[place];

	if (row->status != STATUS_PASS) {
		struct complaint complaint = complaint_of(table, row);

		turn_add(turn, row->status, complaint.message, complaint.errors);
		return;
	}
	turn_add(turn, STATUS_PASS, VIEW(""), VIEW(""));
	turn->idle |= row->idle;
	if (table->traits.len > 0 && turn->traits.len == 0)
		buf_add(&turn->traits, intern_key(&table->statements, table->traits.at[place]));
	for (size_t metric = 0; metric < table->columns->metrics.len; metric++)
		if (!isnan(table->values[metric].reals[place]))
			numbers_add_from(&turn->values[metric], &table->values[metric], place);
}

static struct turn *take_turn(struct replay *replay, struct course *course, struct round round)
{
	turn_clear(&course->turn, &replay->contest);
	for (; next_step(course) && compare_rounds(next_step(course)->round, round) == 0;
	     course->next++)
		take_row(&course->turn, replay->table, next_step(course)->row);
	return &course->turn;
}

static void play_pair(const struct pair *pair, void *context)
{
	struct replay *replay = context;
	size_t duel = contest_add_duel(&replay->contest);

	start_course(&replay->base, replay->table, pair->base);
	start_course(&replay->cand, replay->table, pair->cand);
	for (;;) {
		const struct step *base = next_step(&replay->base),
				  *cand = next_step(&replay->cand);
		const struct step *first =
			!cand || (base && compare_steps(base, cand) < 0) ? base : cand;

		if (!first)
			break;
		duel_play(&replay->contest, &replay->contest.duels.at[duel], first->round.iteration,
			  take_turn(replay, &replay->base, first->round),
			  take_turn(replay, &replay->cand, first->round));
	}
	replay->outcome.shared += pair->base->len > 0 && pair->cand->len > 0;
	replay->outcome.failures += pair->base->bad + pair->cand->bad > 0;
}

static void write_pair(const struct pair *pair, void *context)
{
	struct replay *replay = context;
	struct row_name name = name_of(replay->table, pair);

	duel_write(&replay->contest, &replay->contest.duels.at[replay->written++], &replay->writer,
		   name, "the samples end there");
	if (describe_pooling(&replay->remarks.note, replay->table, pair))
		comparison_write_unchecked(&replay->writer, name, NULL, &replay->remarks);
}

struct outcome compare_paired(const struct pairs *pairs, struct request request,
			      struct tally *tally)
{
	const struct columns *columns = pairs->table->columns;
	struct replay replay = { .table = pairs->table, .contest.shares = 1 };

	for (size_t i = 0; i < columns->metrics.len; i++)
		ARRAY_PUSH(replay.contest.metrics,
			   metric_for(request.terms, &columns->header, columns->metrics.at[i]));
	pairs_visit(pairs, pairs_span(pairs, 0, SIZE_MAX), play_pair, &replay);
	contest_weigh(&replay.contest);
	replay.outcome.compared = replay.contest.trials;
	replay.writer = start_comparison(columns, request, CONTEST_COLUMNS, tally);
	pairs_visit(pairs, pairs_span(pairs, 0, SIZE_MAX), write_pair, &replay);
	return replay.outcome;
}
