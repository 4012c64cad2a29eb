/*
 * Only a parser can tell whether a line end is inside quotes. So each thread takes some lines and
 * bets that they are whole records. If that is lost, or anything else is wrong with them, the
 * file's own reader goes through them again when their turn comes, and gives any message.
 */
#include "cmd/csv-to-tsv/rows.h"

#include "common/base/local_number.h"
#include "common/io/parallel.h"
#include "common/pipe/tsv_writer.h"

struct conversion {
	struct csv_reader *csv;
	struct input *file;
	size_t width;
	size_t *sources; /* the file's column for each that goes out, or NOT_FOUND */
	bool decimal_comma;
	bool cells_stay; /* as they are, and in their places */
};

struct piece {
	const struct conversion *conversion;
	struct input *input;
	struct view bytes;
	struct csv_reader csv; /* borrows the names of the file's */
	struct output *held;
	bool is_converted;
};

static void put_cell(struct tsv_writer *out, struct view cell, bool decimal_comma)
{
	char number[NUMBER_ROOM];
	const char *end = decimal_comma ? delocalize_number(number, cell, ',') : NULL;

	tsv_put(out, end ? view_between(number, end) : cell);
}

/* If no cell needs an escape, they are copied at once, and the blanks between them become tabs. */
static bool copy_plain_row(struct output *output, const struct csv_records *row)
{
	struct buf *buf = &output->buf;
	size_t end = buf->len;

	tsv_escape(buf, buf_view(&row->text));
	if (buf->len - end != row->text.len) {
		buf->len = end;
		return false;
	}
	for (size_t i = 0; i < row->width; i++) {
		end += row->cells.at[i].len;
		buf->at[end++] = '\t';
	}
	buf->at[end - 1] = '\n';
	output_commit(output);
	return true;
}

static void copy_rows(const struct conversion *conversion, struct csv_reader *csv,
		      struct output *output)
{
	const struct csv_records *row = &csv->records;
	struct tsv_writer out = { output, conversion->width, 0 };

	while (csv_next(csv)) {
		if (conversion->cells_stay && row->width == out.width &&
		    copy_plain_row(output, row))
			continue;
		for (size_t i = 0; i < out.width; i++)
			put_cell(&out, cell_at(row->cells.at, conversion->sources[i]),
				 conversion->decimal_comma);
		tsv_end_row(&out);
	}
}

static void restart_parser(struct piece *piece)
{
	struct csv_reader *csv = &piece->csv;

	csv_records_free(&csv->records);
	csv_records_start(&csv->records, piece->input, csv->separator, csv->trims);
	csv->records.goes_on = true;
}

static void start_piece(void *worker, struct output *held)
{
	struct piece *piece = worker;

	piece->held = held;
	piece->input = input_from_memory(VIEW(""), piece->conversion->file->name);
	piece->csv.input = piece->input;
	piece->csv.records = (struct csv_records){ 0 };
	restart_parser(piece);
}

static bool take_piece(void *worker)
{
	struct piece *piece = worker;
	struct input *file = piece->conversion->file;

	if (!memchr(file->window.at, '\n', file->window.len))
		input_fill(file);

	struct view window = file->window;
	const char *last = memrchr(window.at, '\n', window.len);

	input_hand_over(file, last ? (size_t)(last + 1 - window.at) : window.len, piece->input);
	piece->bytes = piece->input->window;
	return window.len > 0;
}

static void try_piece(void *worker)
{
	struct piece *piece = worker;

	copy_rows(piece->conversion, &piece->csv, piece->held);
}

static void convert_piece(void *worker)
{
	struct piece *piece = worker;

	piece->csv.records.lines_ended = 0;
	piece->csv.has_rows = false;
	piece->is_converted =
		!attempt(try_piece, piece) && csv_records_at_rest(&piece->csv.records);
}

static void finish_piece(void *worker)
{
	struct piece *piece = worker;
	struct csv_reader *csv = piece->conversion->csv;

	if (piece->is_converted && csv_records_at_rest(&csv->records)) {
		csv->records.lines_ended += piece->csv.records.lines_ended;
		csv->has_rows |= piece->csv.has_rows;
		return;
	}
	piece->held->buf.len = piece->held->committed = 0;
	restart_parser(piece);
	piece->input->window = piece->bytes;
	csv->input = csv->records.input = piece->input;
	copy_rows(piece->conversion, csv, &standard_output);
}

static void free_piece(void *worker)
{
	struct piece *piece = worker;

	csv_records_free(&piece->csv.records);
	input_close(piece->input);
}

void convert_rows(struct csv_reader *csv, const struct header *own, const struct header *all,
		  bool decimal_comma)
{
	struct conversion conversion = { csv,           csv->input,
					 all->width,    allocate(all->width, sizeof(size_t)),
					 decimal_comma, !decimal_comma };
	struct piece model = { &conversion, .csv = *csv };
	size_t threads = threads_for(csv->input);

	for (size_t i = 0; i < all->width; i++) {
		conversion.sources[i] = header_match(own, all, i);
		conversion.cells_stay &= conversion.sources[i] == i;
	}
	csv->records.goes_on = true;
	if (threads > 1)
		work_in_order((struct ordered_work){ &model, sizeof model, start_piece, take_piece,
						     convert_piece, finish_piece, free_piece },
			      threads);
	csv->input = csv->records.input = conversion.file;
	csv->records.goes_on = false;
	copy_rows(&conversion, csv, &standard_output);
	free(conversion.sources);
}
