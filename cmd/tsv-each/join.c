#include "cmd/tsv-each/join.h"

#include "cmd/tsv-each/columns.h"
#include "cmd/tsv-each/outcome.h"
#include "common/pipe/spool.h"
#include "common/stream/comparison.h"

/*
 * The spool holds, for each input row, an INPUT_ROW record and then a RESULT_ROW record for each
 * row that comes of it. Both end with their cells, as pairs of a place and a text, then END.
 */
enum { INPUT_ROW = 2 * MAX_COLUMNS, RESULT_ROW, END };

struct join {
	struct columns columns;
	struct spool spool;
	struct buf message;
};

struct join *join_start(const struct header *input)
{
	struct join *join = allocate(1, sizeof *join);

	join->columns = columns_of_input(input);
	join->spool = spool_open();
	return join;
}

static void spool_cell(struct join *join, size_t place, struct view cell)
{
	survey_add(&join->columns.all.at[place].seen, cell);
	spool_put_number(&join->spool, place);
	spool_put_cell(&join->spool, cell);
}

/* A row that did not pass keeps its text, so that a report can show its output and dump. */
static void spool_input_row(struct join *join, const struct run *run)
{
	bool keeps_text = run->status != STATUS_PASS || run->trouble.len > 0;

	spool_put_number(&join->spool, INPUT_ROW);
	spool_put_number(&join->spool, keeps_text);
	for (size_t place = 0; place < join->columns.input->width; place++) {
		join->columns.all.at[place].is_needed |= keeps_text && run->row[place].len > 0;
		spool_cell(join, place, run->row[place]);
	}
	spool_put_number(&join->spool, END);
}

/* Starts a result row. The input's status stands unless the script's is worse. */
static void spool_outcome(struct join *join, const struct run *run, enum status status,
			  struct view message)
{
	size_t status_column = join->columns.input_status;

	join->message.len = 0;
	if (status_column != NOT_FOUND)
		buf_add(&join->message, run->row[status_column + 1]);
	if (message.len > 0)
		buf_separate(&join->message, "; ");
	buf_add(&join->message, message);

	spool_put_number(&join->spool, RESULT_ROW);
	spool_put_number(&join->spool,
			 status_is_bad(run->status) ? run->status : MAX(run->status, status));
	spool_put_cell(&join->spool, buf_view(&join->message));
}

static void spool_script_row(struct join *join, const struct run *run,
			     const struct tsv_reader *rows, size_t status_column,
			     const size_t *places)
{
	size_t message_column = status_column == NOT_FOUND ? NOT_FOUND : status_column + 1;

	spool_outcome(join, run, result_status(rows, status_column),
		      tsv_cell(rows, message_column));
	for (size_t i = 0; i < rows->header.width; i++) {
		if (is_outcome_column(i, status_column))
			continue;

		struct column *column = &join->columns.all.at[places[i]];

		if (column->namesake != NOT_FOUND)
			column->differs |=
				!view_equal(tsv_cell(rows, i), run->row[column->namesake]);
		spool_cell(join, places[i], tsv_cell(rows, i));
	}
	spool_put_number(&join->spool, END);
}

static void spool_script_rows(struct join *join, const struct run *run)
{
	struct input *output = outcome_open(run);
	struct tsv_reader *rows = tsv_open_input(output);
	size_t status_column = header_find_status(&rows->header);
	size_t *places = allocate(rows->header.width, sizeof *places);

	rows->keep_empty_rows = true;
	for (size_t i = 0; i < rows->header.width; i++)
		if (!is_outcome_column(i, status_column))
			places[i] = columns_place(&join->columns, &rows->header, i);
	while (tsv_next(rows))
		spool_script_row(join, run, rows, status_column, places);
	free(places);
	tsv_close(rows);
	input_close(output);
}

void join_add(struct join *join, struct run *run)
{
	bool started = run->output != CLOSED;

	if (started && run->trouble.len == 0)
		outcome_check(run);
	spool_input_row(join, run);
	if (started && run->trouble.len == 0) {
		spool_script_rows(join, run);
	} else {
		spool_outcome(join, run, run->trouble.len > 0 ? STATUS_ERROR : STATUS_PASS,
			      buf_view(&run->trouble));
		spool_put_number(&join->spool, END);
	}
}

static void load_cells(struct join *join)
{
	for (size_t place; (place = spool_take_number(&join->spool)) != END;) {
		struct buf *cell = &join->columns.all.at[place].cell;

		cell->len = 0;
		buf_add(cell, spool_take_cell(&join->spool));
	}
}

static void load_input_row(struct join *join)
{
	bool keeps_text = spool_take_number(&join->spool);

	load_cells(join);
	for (size_t place = 0; !keeps_text && place < join->columns.input->width; place++)
		if (columns_is_input_text(&join->columns, place))
			join->columns.all.at[place].cell.len = 0;
}

static void put_cells(struct join *join, struct tsv_writer *out, size_t from, size_t to)
{
	for (size_t i = from; i < to; i++) {
		struct column *column = &join->columns.all.at[join->columns.written.at[i]];

		tsv_put(out, buf_view(&column->cell));
		if (column->from_script)
			column->cell.len = 0; /* the next row's script may lack this column */
	}
}

static void write_result_row(struct join *join, struct tsv_writer *out, struct tally *tally)
{
	enum status status = (enum status)spool_take_number(&join->spool);

	join->message.len = 0;
	buf_add(&join->message, spool_take_cell(&join->spool));
	load_cells(join);
	put_cells(join, out, 0, join->columns.label_count);
	result_put(out, tally, status, buf_view(&join->message));
	put_cells(join, out, join->columns.label_count, join->columns.written.len);
	tsv_end_row(out);
}

void join_write(struct join *join, struct tally *tally)
{
	struct header header = { 0 };

	columns_lay_out(&join->columns, &header);
	tally->comparisons = is_comparison(&header);

	struct tsv_writer out = tsv_stdout(&header);

	spool_put_number(&join->spool, END);
	spool_rewind(&join->spool);
	for (size_t record; (record = spool_take_number(&join->spool)) != END;) {
		if (record == INPUT_ROW)
			load_input_row(join);
		else
			write_result_row(join, &out, tally);
	}
	header_free(&header);
	spool_close(&join->spool);
	columns_free(&join->columns);
	buf_free(&join->message);
	free(join);
}
