#include "cmd/tsv-each/join.h"

#include <fcntl.h>

#include "cmd/tsv-each/columns.h"
#include "common/base/text.h"
#include "common/compare/comparison.h"
#include "common/pipe/spool.h"

/*
 * The spool holds, for each input row, an INPUT_ROW record and then a RESULT_ROW record for each
 * row that comes of it. Both end with their cells, as pairs of a place and a text, then END.
 */
enum { INPUT_ROW = 2 * MAX_COLUMNS, RESULT_ROW, END };

struct join {
	struct columns columns;
	struct spool spool;
	struct buf message;
	struct tally *tally;
	bool streams;
	struct tsv_writer out; /* zeroed until the header is written */
};

struct join *join_start(const struct header *input, struct tally *tally, bool streams)
{
	struct join *join = allocate(1, sizeof *join);

	join->columns = columns_of_input(input);
	join->spool = spool_open();
	join->tally = tally;
	join->streams = streams;
	return join;
}

struct input *script_output(int output)
{
	int fd = fcntl(output, F_DUPFD_CLOEXEC, 0);

	if (fd < 0)
		die_errno("cannot read the script's output back");
	return input_from_fd(rewound(fd), "the script's output");
}

static void spool_cell(struct join *join, size_t place, struct view cell)
{
	struct column *column = &join->columns.all.at[place];

	survey_add(&column->seen, cell);
	if (column->is_traits && column->first.len == 0)
		buf_add(&column->first, cell);
	spool_put_number(&join->spool, place);
	spool_put_cell(&join->spool, cell);
}

/* A row that did not pass keeps its text, so that a report can show its output and dump. */
static void spool_input_row(struct join *join, const struct item *item)
{
	bool keeps_text = item->status != STATUS_PASS || item->trouble.len > 0;

	spool_put_number(&join->spool, INPUT_ROW);
	spool_put_number(&join->spool, keeps_text);
	for (size_t place = 0; place < join->columns.input->width; place++) {
		join->columns.all.at[place].is_needed |=
			join->streams || (keeps_text && item->row[place].len > 0);
		spool_cell(join, place, item->row[place]);
	}
	spool_put_number(&join->spool, END);
}

/* Starts a result row. The input's status stands unless the script's is worse. */
static void spool_outcome(struct join *join, const struct item *item, enum status status,
			  struct view message)
{
	size_t status_column = join->columns.input_status;

	join->message.len = 0;
	if (status_column != NOT_FOUND)
		buf_add(&join->message, item->row[status_column + 1]);
	buf_add_part(&join->message, "; ", message);

	spool_put_number(&join->spool, RESULT_ROW);
	spool_put_number(&join->spool,
			 status_is_bad(item->status) ? item->status : MAX(item->status, status));
	spool_put_cell(&join->spool, buf_view(&join->message));
}

/* Under --stream a later run may bring a cell for which the header has no place. */
static size_t find_homeless_cell(const struct join *join, const struct item *item,
				 const struct tsv_reader *rows, const size_t *places)
{
	for (size_t i = 0; join->out.output && i < rows->header.width; i++) {
		const struct column *column =
			places[i] == NOT_FOUND ? NULL : &join->columns.all.at[places[i]];

		if (column && !column->is_written && tsv_cell(rows, i).len > 0 &&
		    (column->namesake == NOT_FOUND ||
		     !view_equal(tsv_cell(rows, i), item->row[column->namesake])))
			return i;
	}
	return NOT_FOUND;
}

static void spool_script_row(struct join *join, const struct item *item,
			     const struct tsv_reader *rows, size_t status_column,
			     const size_t *places)
{
	size_t homeless = find_homeless_cell(join, item, rows, places);
	struct buf message = { 0 };

	buf_add(&message, tsv_cell(rows, result_find_message(rows, status_column)));
	if (homeless != NOT_FOUND)
		buf_printf(buf_separate(&message, "; "),
			   "--stream fixed the columns at the first run, so %s is lost",
			   quoted(header_name(&rows->header, homeless)));
	spool_outcome(join, item,
		      homeless == NOT_FOUND ? result_status(rows, status_column) : STATUS_ERROR,
		      buf_view(&message));
	buf_free(&message);
	for (size_t i = 0; i < rows->header.width; i++) {
		if (places[i] == NOT_FOUND)
			continue;

		struct column *column = &join->columns.all.at[places[i]];

		if (column->namesake != NOT_FOUND)
			column->differs |=
				!view_equal(tsv_cell(rows, i), item->row[column->namesake]);
		spool_cell(join, places[i], tsv_cell(rows, i));
	}
	spool_put_number(&join->spool, END);
}

static void spool_script_rows(struct join *join, const struct item *item)
{
	struct input *output = script_output(item->output);
	struct tsv_reader *rows = tsv_open_input(output);
	size_t status_column = result_find_status(rows);
	size_t *places = allocate(rows->header.width, sizeof *places);

	rows->keep_empty_rows = true;
	for (size_t i = 0; i < rows->header.width; i++)
		places[i] = schema_position(&rows->header, i) == IN_OUTCOME
				    ? NOT_FOUND
				    : columns_place(&join->columns, &rows->header, i);
	while (tsv_next(rows))
		spool_script_row(join, item, rows, status_column, places);
	free(places);
	tsv_close(rows);
	input_close(output);
}

static void load_cells(struct join *join)
{
	for (size_t place; (place = spool_take_number(&join->spool)) != END;)
		buf_set(&join->columns.all.at[place].cell, spool_take_cell(&join->spool));
}

static void load_input_row(struct join *join)
{
	bool keeps_text = spool_take_number(&join->spool);

	load_cells(join);
	for (size_t place = 0; !keeps_text && place < join->columns.input->width; place++)
		if (join->columns.all.at[place].is_input_text)
			join->columns.all.at[place].cell.len = 0;
}

static void put_cells(struct join *join, size_t from, size_t to)
{
	for (size_t i = from; i < to; i++) {
		struct column *column = &join->columns.all.at[join->columns.written.at[i]];

		tsv_put(&join->out,
			buf_view(column->is_traits ? &join->columns.traits : &column->cell));
		if (column->from_script)
			column->cell.len = 0; /* the next row's script may lack this column */
	}
}

static void write_result_row(struct join *join)
{
	enum status status = (enum status)spool_take_number(&join->spool);

	buf_set(&join->message, spool_take_cell(&join->spool));
	load_cells(join);
	columns_merge_traits(&join->columns);
	put_cells(join, 0, join->columns.label_count);
	result_put(&join->out, join->tally, status, buf_view(&join->message));
	put_cells(join, join->columns.label_count, join->columns.written.len);
	tsv_end_row(&join->out);
}

void join_write(struct join *join)
{
	if (!join->out.output) {
		columns_lay_out(&join->columns);
		join->tally->comparisons = is_comparison(&join->columns.output);
		join->out = tsv_stdout(&join->columns.output);
	}
	spool_put_number(&join->spool, END);
	spool_rewind(&join->spool);
	for (size_t record; (record = spool_take_number(&join->spool)) != END;) {
		if (record == INPUT_ROW)
			load_input_row(join);
		else
			write_result_row(join);
	}
	spool_close(&join->spool);
}

void join_add(struct join *join, const struct item *item)
{
	spool_input_row(join, item);
	if (item->output >= 0) {
		spool_script_rows(join, item);
	} else {
		spool_outcome(join, item, item->trouble.len > 0 ? STATUS_ERROR : STATUS_PASS,
			      item->trouble);
		spool_put_number(&join->spool, END);
	}
	if (join->streams && (join->out.output || item->output >= 0)) {
		join_write(join);
		join->spool = spool_open();
	}
}
