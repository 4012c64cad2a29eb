#include "cmd/tsv-stats/summary.h"

#include "common/pipe/tsv_parallel.h"
#include "common/stream/result.h"

/* With more groups than this, a thread starts afresh, so that not every thread holds them all. */
enum { MOST_OWN_GROUPS = 1 << 16 };

/* The rows of one piece of the input, parsed. */
struct parsed_rows {
	struct summary *summary;
	struct parsed_cells *cells; /* for each aggregate */
	struct key_batch batch;
	struct intern groups;         /* that this thread has met */
	ARRAY(size_t) summary_groups; /* the summary's number for each of them */
	ARRAY(size_t) group_of_row;
};

static void start_rows(void *worker)
{
	struct parsed_rows *rows = worker;

	rows->cells = allocate(rows->summary->aggregates.len, sizeof *rows->cells);
}

static void number_batch(struct parsed_rows *rows)
{
	ARRAY_RESERVE(rows->group_of_row, rows->group_of_row.len + INTERN_BATCH);
	rows->group_of_row.len += key_batch_intern(&rows->batch, &rows->groups,
						   rows->group_of_row.at + rows->group_of_row.len);
}

static void parse_rows(void *worker, struct tsv_reader *in, struct tsv_writer *out)
{
	struct parsed_rows *rows = worker;
	const struct summary *summary = rows->summary;

	(void)out;
	while (tsv_next(in)) {
		if (!result_is_sample(in, summary->status))
			continue;
		for (size_t i = 0; i < summary->aggregates.len; i++)
			if (summary->aggregates.at[i].reader == i)
				aggregate_read(&summary->aggregates.at[i], in, &rows->cells[i]);
		if (key_batch_add(&rows->batch, in->cells, &summary->key_columns))
			number_batch(rows);
	}
	number_batch(rows);
}

static size_t group_of(struct summary *summary, struct view key)
{
	size_t known = summary->groups.count, group = intern_add(&summary->groups, key);

	for (size_t i = 0; group == known && i < summary->aggregates.len; i++)
		if (summary->aggregates.at[i].gatherer == i)
			aggregate_start_group(&summary->aggregates.at[i]);
	return group;
}

static void take_rows(void *worker)
{
	struct parsed_rows *rows = worker;
	struct summary *summary = rows->summary;
	size_t *groups = rows->group_of_row.at, count = rows->group_of_row.len;

	for (size_t own = rows->summary_groups.len; own < rows->groups.count; own++)
		ARRAY_PUSH(rows->summary_groups, group_of(summary, intern_key(&rows->groups, own)));
	for (size_t i = 0; i < count; i++)
		groups[i] = rows->summary_groups.at[groups[i]];
	for (size_t i = 0; i < summary->aggregates.len; i++) {
		struct aggregate *aggregate = &summary->aggregates.at[i];

		if (aggregate->gatherer == i)
			aggregate_take(aggregate, rows->cells, groups, count);
	}

	rows->group_of_row.len = 0;
	for (size_t i = 0; i < summary->aggregates.len; i++)
		parsed_cells_clear(&rows->cells[i]);
	if (rows->groups.count > MOST_OWN_GROUPS) {
		intern_free(&rows->groups);
		rows->summary_groups.len = 0;
	}
}

static void free_rows(void *worker)
{
	struct parsed_rows *rows = worker;

	for (size_t i = 0; i < rows->summary->aggregates.len; i++) {
		free(rows->cells[i].numbers.at);
		free(rows->cells[i].texts.at);
	}
	free(rows->cells);
	buf_free(&rows->batch.text);
	intern_free(&rows->groups);
	free(rows->summary_groups.at);
	free(rows->group_of_row.at);
}

void summary_read(struct summary *summary, struct tsv_reader *in)
{
	struct parsed_rows model = { .summary = summary };

	if (summary->key_columns.len == 0)
		group_of(summary, VIEW(""));
	tsv_read_in_pieces(in, (struct row_work){ &model, sizeof model, parse_rows, 0, start_rows,
						  take_rows, free_rows });
}
