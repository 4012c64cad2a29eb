#include "common/pipe/tsv_reader.h"

#include <inttypes.h>

#include "common/base/scan.h"
#include "common/io/lines.h"
#include "common/pipe/tsv_head.h"
#include "common/pipe/tsv_writer.h"

struct tsv_file {
	const char *path;    /* NULL if the input is the caller's */
	struct input *input; /* NULL while a regular file awaits its turn */
	struct header header;
	struct buf head_line;
	uint64_t first_empty_row; /* its line, or 0 */
	bool is_piece;
};

struct tsv_state {
	struct tsv_file *files, *file, *end;
	size_t *places;   /* of the file's columns in the union */
	struct view *own; /* the row in the file's order: `raw` if that is the same, or `spare` */
	struct view *spare, *decoded;
	struct view line;
	struct buf decoded_text, joined_line;
};

static void open_file(struct tsv_file *file)
{
	if (!file->input)
		file->input = input_open(file->path);
	buf_add(&file->head_line, tsv_read_head(file->input, &file->header));
}

static void close_file(struct tsv_file *file)
{
	if (file->path)
		input_close(file->input);
	header_free(&file->header);
	buf_free(&file->head_line);
	*file = (struct tsv_file){ .path = file->path };
}

static void enter_file(struct tsv_reader *in, struct tsv_file *file)
{
	struct tsv_state *state = in->state;

	if (!file->input)
		open_file(file);
	state->file = file;
	in->input = file->input;
	in->file_number = (size_t)(file - state->files);
	for (size_t i = 0; i < in->header.width; i++)
		in->raw[i] = VIEW("");

	state->own = file->header.width == in->header.width ? in->raw : state->spare;
	for (size_t i = 0; i < file->header.width; i++) {
		state->places[i] = header_match(&in->header, &file->header, i);
		if (state->places[i] == NOT_FOUND)
			die_at_line(in->input, "the column %s matches no column of the other files",
				    header_name(&file->header, i).at);
		if (state->places[i] != i)
			state->own = state->spare;
	}
}

static void start_rows(struct tsv_reader *in, struct tsv_file *files, size_t count)
{
	in->raw = in->cells = allocate(in->header.width + SCAN_WIDTH, sizeof *in->raw);
	in->state = allocate(1, sizeof *in->state);
	in->state->files = files;
	in->state->end = files + count;
	in->state->places = allocate(in->header.width + 1, sizeof *in->state->places);
	in->state->spare = allocate(in->header.width + SCAN_WIDTH, sizeof *in->cells);
	in->state->decoded = allocate(in->header.width, sizeof *in->cells);
	enter_file(in, files);
}

/* Takes over `files`. Later regular files are closed again, so that any number can be read. */
static struct tsv_reader *open_reader(struct tsv_file *files, size_t count)
{
	struct tsv_reader *in = allocate(1, sizeof *in);

	for (struct tsv_file *file = files; file < files + count; file++) {
		open_file(file);
		tsv_warn_of_parted_status(file->input, &file->header);
		header_merge(&in->header, &file->header);
		if (file > files && strcmp(file->path, "-") != 0 &&
		    input_progress(file->input) >= 0)
			close_file(file);
	}
	start_rows(in, files, count);
	return in;
}

struct tsv_reader *tsv_open(struct cli_words paths)
{
	struct tsv_file *files = allocate(paths.len, sizeof *files);

	for (size_t i = 0; i < paths.len; i++)
		files[i].path = paths.at[i];
	return open_reader(files, paths.len);
}

struct tsv_reader *tsv_open_path(const char *path)
{
	return tsv_open((struct cli_words){ &(char *){ (char *)path }, 1 });
}

struct tsv_reader *tsv_open_input(struct input *input)
{
	struct tsv_file *file = allocate(1, sizeof *file);

	file->input = input;
	return open_reader(file, 1);
}

struct tsv_reader *tsv_open_piece(const struct tsv_reader *in)
{
	const struct tsv_file *whole = in->state->file;
	struct tsv_reader *piece = allocate(1, sizeof *piece);
	struct tsv_file *file = allocate(1, sizeof *file);

	*file = (struct tsv_file){ .path = in->input->name,
				   .input = input_from_memory(VIEW(""), in->input->name),
				   .is_piece = true };
	header_merge(&file->header, &whole->header);
	buf_add(&file->head_line, buf_view(&whole->head_line));
	header_merge(&piece->header, &in->header);
	start_rows(piece, file, 1);
	piece->keep_empty_rows = in->keep_empty_rows;
	piece->file_number = in->file_number;
	return piece;
}

static void note_empty_row(struct tsv_file *file, uint64_t line)
{
	if (file->first_empty_row != 0 || line == 0)
		return;
	file->first_empty_row = line;
	if (!file->is_piece)
		warning("%s:%" PRIu64 ": ignoring rows in which every cell is empty",
			file->input->name, line);
}

void tsv_finish_piece(struct tsv_reader *in, const struct tsv_reader *piece)
{
	note_empty_row(in->state->file, piece->state->file->first_empty_row);
}

bool tsv_next_file(struct tsv_reader *in)
{
	if (in->state->file + 1 == in->state->end)
		return false;
	close_file(in->state->file);
	enter_file(in, in->state->file + 1);
	return true;
}

void tsv_close(struct tsv_reader *in)
{
	if (!in)
		return;
	for (struct tsv_file *file = in->state->files; file < in->state->end; file++)
		close_file(file);
	free(in->state->places);
	free(in->state->spare);
	buf_free(&in->state->decoded_text);
	buf_free(&in->state->joined_line);
	free(in->state->decoded);
	free(in->state->files);
	free(in->state);
	free(in->raw);
	header_free(&in->header);
	free(in);
}

struct split {
	size_t len; /* of the line */
	size_t cells;
	bool has_backslash;
};

/*
 * Splits the line at `start`, which the window's padding ends if nothing else does. `cells` has
 * room for width + SCAN_WIDTH; any further cells are only counted.
 */
static struct split split_line(const char *start, struct view *cells, size_t width)
{
	const char *cell = start;
	uint32_t backslashes = 0;
	size_t count = 0, uncounted = 0;

	for (const char *block = start;; block += SCAN_WIDTH) {
		uint32_t ends = scan_for(block, '\n');
		uint32_t in_line = ends ^ (ends - 1); /* up to the first line feed, or all */
		uint32_t stops = (scan_for(block, '\t') | ends) & in_line;

		backslashes |= scan_for(block, '\\') & in_line;
		for (; stops; stops &= stops - 1) {
			const char *stop = block + __builtin_ctz(stops);

			cells[count++] = view_between(cell, stop);
			cell = stop + 1;
		}
		if (ends)
			return (struct split){ (size_t)(cell - 1 - start), count + uncounted,
					       backslashes != 0 };
		if (count > width) {
			uncounted += count - width;
			count = width;
		}
	}
}

/* Spreadsheets save a blank row as nothing but tabs. */
static bool skips_blank_line(struct tsv_reader *in, struct view line, size_t cells)
{
	struct tsv_file *file = in->state->file;
	bool is_row = cells == file->header.width;

	if (is_row && (cells == 1 || in->keep_empty_rows || line.len >= cells))
		return false;
	if (view_trim(line).len > 0)
		return false;
	if (is_row)
		note_empty_row(file, in->input->line);
	return true;
}

static _Noreturn void refuse_width(struct tsv_reader *in, size_t cells)
{
	const struct header *header = &in->state->file->header;
	struct view rest = in->input->window;

	relay_failure(in->input,
		      rest); /* a writer that died in this row says so on the next line */
	die_at_line(in->input, "the row has %zu cell%s, but the header has %zu%s", cells,
		    cells == 1 ? "" : "s", header->width, tsv_title_hint(header));
}

/* Takes off the padding that the header has too. Any other difference in width is an error. */
static void remove_padding(struct tsv_reader *in, size_t cells)
{
	struct tsv_state *state = in->state;
	size_t padding = tsv_trailing_tabs(buf_view(&state->file->head_line));

	if (cells != state->file->header.width + padding ||
	    tsv_trailing_tabs(state->line) < padding)
		refuse_width(in, cells);
	state->line.len -= padding;
}

static void decode_cells(struct tsv_reader *in)
{
	struct tsv_state *state = in->state;
	struct buf *text = &state->decoded_text;

	text->len = 0;
	buf_room(text, state->line.len); /* so that the views below do not move */
	for (size_t i = 0; i < in->header.width; i++) {
		size_t start = text->len;

		tsv_unescape(text, in->raw[i]);
		state->decoded[i] = view_after(buf_view(text), start);
	}
	in->cells = state->decoded;
}

/* Checks a line that has been split, and returns whether it is a row. */
static bool accept_line(struct tsv_reader *in, struct split split)
{
	struct tsv_state *state = in->state;
	size_t width = state->file->header.width;
	struct view line = state->line = take_line(in->input, split.len);

	if (split.has_backslash)
		relay_failure(in->input, line);
	if ((split.cells != width || line.len < width) && skips_blank_line(in, line, split.cells))
		return false;
	if (split.cells != width)
		remove_padding(in, split.cells);
	else
		state->own[width - 1].len -= split.len - line.len; /* a CR */
	if (width > 1 && line.at[0] == state->file->head_line.at[0] &&
	    view_equal(line, buf_view(&state->file->head_line)))
		die_at_line(in->input,
			    "the header is repeated; to join tables, name each as a file");

	if (state->own != in->raw)
		for (size_t i = 0; i < width; i++)
			in->raw[state->places[i]] = state->own[i];
	in->cells = in->raw;
	if (split.has_backslash)
		decode_cells(in);
	return true;
}

bool tsv_next(struct tsv_reader *in)
{
	struct tsv_state *state = in->state;
	bool is_whole = false;

	for (;;) {
		struct input *input = in->input;
		struct split split =
			split_line(input->window.at, state->own, state->file->header.width);

		if (split.len < input->window.len || is_whole) {
			if (accept_line(in, split))
				return true;
			is_whole = false;
			continue;
		}
		peek_line(input);
		is_whole = input->window.len > 0;
		if (!is_whole && !tsv_next_file(in))
			return false;
	}
}

struct view tsv_line(struct tsv_reader *in)
{
	struct buf *joined = &in->state->joined_line;

	if (in->state->own == in->raw)
		return in->state->line;
	joined->len = 0;
	for (size_t i = 0; i < in->header.width; i++) {
		buf_add(joined, in->raw[i]);
		buf_add_char(joined, '\t');
	}
	return view_first(buf_view(joined), joined->len - 1);
}
