/* tsv-top: keep the rows with the largest values in one column, in order. */
#include "common/stream/result.h"

enum { MAX_KEPT = 10000000 };

static uint64_t wanted_rows = 10;
static bool smallest;

static const struct cli_option options[] = {
	{ "rows", 'n', "N", "how many rows to keep (default 10)",
	  CLI_COUNT(&wanted_rows, 1, MAX_KEPT) },
	{ "smallest", 0, NULL, "keep the smallest values instead", CLI_FLAG(&smallest) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-top",
	.summary = "keep the rows with the largest values in one column, in order",
	.operands = "COLUMN [FILE...]",
	.min_operands = 1,
	.example = "tsv-top -n 5 pause_ms gcs.tsv",
	.options = options,
};

struct row {
	struct number value;
	bool is_measured, is_bad;
	uint64_t arrival;
	struct buf line;
};

/* Rows gather until they have doubled, and are then sorted and cut back. */
struct ranking {
	ARRAY(struct row) rows;
	size_t cut_at;
	struct row last_place; /* measured once there are wanted_rows; its line is not kept */
};

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	int order = b->is_measured - a->is_measured;

	if (order == 0 && a->is_measured)
		order = number_compare(b->value, a->value) * (smallest ? -1 : 1);
	return order ? order : ORDER(a->arrival, b->arrival);
}

static void cut_back(struct ranking *ranking)
{
	size_t kept = 0;

	ARRAY_SORT(ranking->rows, compare_rows);
	for (size_t i = 0; i < ranking->rows.len; i++) {
		struct row row = ranking->rows.at[i];

		if (i + 1 == wanted_rows)
			ranking->last_place = row;
		if (i < wanted_rows || row.is_bad)
			ranking->rows.at[kept++] = row;
		else
			buf_free(&row.line);
	}
	if (kept > MAX_KEPT)
		die("more rows to keep than the limit of %d", MAX_KEPT);
	ranking->rows.len = kept;
	ranking->cut_at = 2 * MAX(kept, wanted_rows);
}

static bool may_place(const struct ranking *ranking, const struct row *row)
{
	return row->is_measured &&
	       (!ranking->last_place.is_measured || compare_rows(row, &ranking->last_place) < 0);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct tsv_reader *in = tsv_open(cli_files(operands, 1));
	size_t column = tsv_require(in, operands.at[0]);
	size_t status = result_find_status(in);
	struct ranking ranking = { 0 };

	for (uint64_t arrival = 0; tsv_next(in); arrival++) {
		struct row row = { .arrival = arrival };

		row.is_bad = status_is_bad(result_status(in, status));
		row.is_measured = tsv_number(in, column, &row.value);
		if (!row.is_bad && !may_place(&ranking, &row))
			continue;
		buf_add(&row.line, tsv_line(in));
		ARRAY_PUSH(ranking.rows, row);
		if (ranking.rows.len > ranking.cut_at)
			cut_back(&ranking);
	}
	cut_back(&ranking);

	struct tsv_writer out = tsv_stdout(&in->header);

	for (size_t i = 0; i < ranking.rows.len; i++)
		tsv_write_line(&out, buf_view(&ranking.rows.at[i].line));
	return cli_finish(EXIT_FINE);
}
