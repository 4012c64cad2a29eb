#include "common/report/terminal.h"

#include <locale.h>
#include <wchar.h>

#include "common/base/text.h"
#include "common/io/output.h"

/* So many bytes of rows are held to find the widths; a longer table streams. */
enum { HELD_BYTES = 8 << 20, GAP = 2, WIDEST_LINE = 2000 };

struct cell {
	size_t end; /* in the grid's text */
	size_t width;
	enum colour colour;
	bool is_line;
};

struct column {
	size_t width;
	size_t filled; /* cells with text, the heading among them */
	bool has_words, is_hidden;
};

struct grid {
	struct column *columns;
	size_t column_count, next_column, widest;
	bool is_coloured, has_flushed;
	ARRAY(struct cell) cells;
	struct buf text, printable;
};

struct grid *grid_new(size_t columns, size_t widest, bool is_coloured)
{
	struct grid *grid = allocate(1, sizeof *grid);

	setlocale(LC_CTYPE, "C.UTF-8"); /* for wcwidth, whatever the user's locale */
	grid->columns = allocate(columns, sizeof *grid->columns);
	grid->column_count = columns;
	grid->widest = widest;
	grid->is_coloured = is_coloured;
	return grid;
}

static uint32_t on_one_line(uint32_t character)
{
	if (character == '\n')
		return U'↵';
	return character < ' ' ? ' ' : character;
}

static size_t width_of(uint32_t character)
{
	return (size_t)abs(wcwidth((wchar_t)on_one_line(character))); /* -1 if unknown */
}

/* Adds the text, and returns its width on a terminal. */
static size_t add_text(struct grid *grid, struct view text, size_t widest)
{
	size_t width = 0;

	grid->printable.len = 0;
	text_add_printable(&grid->printable, text);
	for (text = buf_view(&grid->printable); text.len > 0;) {
		uint32_t character = on_one_line(utf8_take(&text));
		size_t cells = width_of(character);

		if (width + cells + (text.len > 0) > widest) {
			buf_add_str(&grid->text, "…");
			return width + 1;
		}
		buf_written(&grid->text, utf8_put(buf_room(&grid->text, 4), character));
		width += cells;
	}
	return width;
}

static size_t add_end_of_text(struct grid *grid, struct view text)
{
	size_t width = 0;

	for (struct view rest = text; rest.len > 0;)
		width += width_of(utf8_take(&rest));
	if (width <= grid->widest)
		return add_text(grid, text, grid->widest);
	while (width >= grid->widest)
		width -= width_of(utf8_take(&text));
	buf_add_str(&grid->text, "…");
	return 1 + add_text(grid, text, grid->widest);
}

void grid_put(struct grid *grid, struct view text, enum colour colour, enum cell_kind kind)
{
	struct column *column = &grid->columns[grid->next_column];
	size_t width = kind == CELL_STACK ? add_end_of_text(grid, text)
					  : add_text(grid, text, grid->widest);

	ARRAY_PUSH(grid->cells, (struct cell){ grid->text.len, width, colour, false });
	column->width = MAX(column->width, width);
	column->has_words |= kind != CELL_FIGURE;
	column->filled += text.len > 0;
	grid->next_column = (grid->next_column + 1) % grid->column_count;
	if (grid->next_column == 0 &&
	    grid->text.len + grid->cells.len * sizeof(struct cell) > HELD_BYTES)
		grid_flush(grid);
}

static void drop_unfinished_row(struct grid *grid)
{
	grid->cells.len -= grid->next_column;
	grid->next_column = 0;
	grid->text.len = grid->cells.len ? grid->cells.at[grid->cells.len - 1].end : 0;
}

void grid_put_line(struct grid *grid, struct view text, enum colour colour)
{
	drop_unfinished_row(grid);
	add_text(grid, text, WIDEST_LINE);
	ARRAY_PUSH(grid->cells, (struct cell){ grid->text.len, 0, colour, true });
}

void grid_hide_empty_columns(struct grid *grid)
{
	bool has_rows = grid->cells.len > grid->column_count;

	for (size_t i = 0; has_rows && !grid->has_flushed && i < grid->column_count; i++)
		grid->columns[i].is_hidden = grid->columns[i].filled <= 1;
}

static void write_text(const struct grid *grid, size_t blanks, struct view text, enum colour colour)
{
	static const char *const codes[] = {
		[BOLD] = "1", [DIM] = "2", [RED] = "1;31", [GREEN] = "32", [YELLOW] = "33",
	};
	struct buf *to = &standard_output.buf;

	memset(buf_room(to, blanks), ' ', blanks);
	to->len += blanks;
	if (grid->is_coloured && colour != PLAIN)
		buf_printf(to, "\033[%sm%.*s\033[0m", codes[colour], VIEW_ARGS(text));
	else
		buf_add(to, text);
}

void grid_flush(struct grid *grid)
{
	size_t start = 0, place = 0, owed = 0; /* blanks are owed until text follows them */

	drop_unfinished_row(grid);
	for (size_t i = 0; i < grid->cells.len; i++) {
		const struct cell *cell = &grid->cells.at[i];
		const struct column *column = &grid->columns[place];
		struct view text = view_after(view_first(buf_view(&grid->text), cell->end), start);
		size_t padding = cell->is_line ? 0 : column->width - cell->width;
		size_t before = column->has_words ? 0 : padding;

		if (cell->is_line || !column->is_hidden) {
			owed += before;
			if (text.len > 0) {
				write_text(grid, owed, text, cell->colour);
				owed = 0;
			}
			owed += padding - before + GAP;
		}
		start = cell->end;
		if (cell->is_line || ++place == grid->column_count) {
			buf_add_char(&standard_output.buf, '\n');
			output_commit(&standard_output);
			place = owed = 0;
		}
	}
	grid->cells.len = grid->text.len = 0;
	grid->has_flushed = true;
}
