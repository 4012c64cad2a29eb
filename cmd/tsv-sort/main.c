/* tsv-sort: put the rows of a table in the order of some columns. */
#include "cmd/tsv-sort/record.h"
#include "cmd/tsv-sort/sorter.h"
#include "common/pipe/tsv_parallel.h"

static const struct cli_program program = {
	.name = "tsv-sort",
	.summary = "put the rows of a table in the order of some columns",
	.operands = "COLUMN[:down][,...] [FILE...]",
	.min_operands = 1,
	.details =
		"Numbers come first, then words, then empty cells. COLUMN:text takes all as words.",
	.example = "tsv-sort benchmark,wall_s:down results.tsv",
};

/* Each thread has a copy, and makes a block of records of each piece of the input. */
struct packer {
	sort_order order;
	struct sorter *sorter;
	struct buf records;
	struct block block;
};

static void pack_rows(void *worker, struct tsv_reader *rows, struct tsv_writer *out)
{
	struct packer *packer = worker;
	struct buf *records = &packer->records;
	size_t count = 0;

	(void)out;
	for (records->len = 0; tsv_next(rows); count++)
		record_add(records, &packer->order, rows);
	if (count > 0)
		packer->block = (struct block){ view_dup(buf_view(records)), records->len, count };
}

static void hand_in(void *worker)
{
	struct packer *packer = worker;

	if (packer->block.count > 0)
		sorter_add(packer->sorter, packer->block);
	packer->block.count = 0;
}

static void free_packer(void *worker)
{
	buf_free(&((struct packer *)worker)->records);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct tsv_reader *in = tsv_open(cli_files(operands, 1));
	struct sorter sorter = { 0 };
	struct packer packer = { .order = parse_order(operands.at[0], in), .sorter = &sorter };

	tsv_read_in_pieces(in, (struct row_work){ &packer, sizeof packer, pack_rows,
						  .finish = hand_in, .stop = free_packer });

	struct tsv_writer out = tsv_stdout(&in->header);

	sorter_finish(&sorter, &out);
	return cli_finish(EXIT_FINE);
}
