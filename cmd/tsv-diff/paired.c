#include "cmd/tsv-diff/paired.h"

#include "cmd/tsv-diff/pooling.h"
#include "common/gate/rounds.h"

struct replay {
	const struct sample_table *table;
	ARRAY(struct metric) metrics;
	struct paired_cases paired;
	ARRAY(struct placed_row) rows; /* of the current case */
	struct sample base, cand;
	size_t written; /* cases */
	struct comparison_writer writer;
	struct remarks remarks;
	struct outcome outcome;
};

struct placed_row {
	uint64_t round; /* its file and iteration */
	uint32_t row;
	struct sample *side;
};

static int compare_places(const void *left, const void *right)
{
	const struct placed_row *a = left, *b = right;

	return a->round != b->round ? ORDER(a->round, b->round) : ORDER(a->row, b->row);
}

static void place_rows(struct replay *replay, const struct side *side, struct sample *sample)
{
	for (size_t i = 0; i < side->len; i++) {
		struct round round = replay->table->rounds.at[side->rows[i]];

		ARRAY_PUSH(replay->rows,
			   (struct placed_row){ (uint64_t)round.file << 32 | round.iteration,
						side->rows[i], sample });
	}
}

static void take_row(struct sample *sample, const struct sample_table *table, uint32_t place)
{
	const struct row *row = &table->rows.at[place];

	if (row->status != STATUS_PASS) {
		struct complaint complaint = complaint_of(table, row);

		sample_add_row(sample, row->status, complaint.message, complaint.errors);
		return;
	}
	sample_add_row(sample, STATUS_PASS, VIEW(""), VIEW(""));
	sample->idle |= row->idle;
	sample->work = work_of(table, place);
	if (table->traits.len > 0 && sample->traits.len == 0)
		buf_add(&sample->traits, intern_key(&table->statements, table->traits.at[place]));
	for (size_t metric = 0; metric < table->columns->metrics.len; metric++)
		if (!isnan(table->values[metric].reals[place]))
			numbers_add_from(sample_values(sample, metric), &table->values[metric],
					 place);
}

static void replay_pair(const struct pair *pair, void *context)
{
	struct replay *replay = context;
	struct paired_case one = { 0 };

	for (size_t i = 0; i < replay->metrics.len; i++)
		paired_add_metric(&one, replay->metrics.at[i], true);
	replay->rows.len = 0;
	place_rows(replay, pair->base, &replay->base);
	place_rows(replay, pair->cand, &replay->cand);
	ARRAY_SORT(replay->rows, compare_places);
	for (size_t i = 0; i < replay->rows.len;) {
		uint64_t round = replay->rows.at[i].round;

		sample_clear(&replay->base);
		sample_clear(&replay->cand);
		for (; i < replay->rows.len && replay->rows.at[i].round == round; i++)
			take_row(replay->rows.at[i].side, replay->table, replay->rows.at[i].row);
		paired_add_round(&one, (uint32_t)round, &replay->base, &replay->cand);
	}
	ARRAY_PUSH(replay->paired.cases, one);
	replay->outcome.shared += pair->base->len > 0 && pair->cand->len > 0;
	replay->outcome.failures += pair->base->bad + pair->cand->bad > 0;
}

static void write_pair(const struct pair *pair, void *context)
{
	struct replay *replay = context;
	struct row_name name = name_of(replay->table, pair);

	paired_write(&replay->paired, &replay->paired.cases.at[replay->written++], &replay->writer,
		     name, "the samples end there");
	if (describe_pooling(&replay->remarks.note, replay->table, pair))
		comparison_write_unchecked(&replay->writer, name, NULL, &replay->remarks);
}

struct outcome compare_paired(const struct pairs *pairs, struct request request,
			      struct tally *tally)
{
	const struct columns *columns = pairs->table->columns;
	struct replay replay = { .table = pairs->table, .paired.shards = 1 };

	FOR_EACH (metric, columns->metrics)
		ARRAY_PUSH(replay.metrics, metric_for(request.terms, &columns->header, *metric));
	pairs_visit(pairs, pairs_span(pairs, 0, SIZE_MAX), replay_pair, &replay);
	paired_weigh(&replay.paired);
	replay.outcome.compared = replay.paired.tests;
	replay.writer = start_comparison(columns, request, ROUNDS_COLUMNS, tally);
	pairs_visit(pairs, pairs_span(pairs, 0, SIZE_MAX), write_pair, &replay);
	return replay.outcome;
}
