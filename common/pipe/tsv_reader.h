/* Reading the stream of perfpipe-tsv(5). Bad input dies with its file, line and cause. */
#pragma once

#include "common/base/number.h"
#include "common/io/cli.h"
#include "common/io/input.h"
#include "common/pipe/header.h"

/* Cells are views, good until the next tsv_next. */
struct tsv_reader {
	struct header header; /* the union of all the files' headers */
	struct input *input;  /* the current file, with its name and line number */
	size_t file_number;   /* its place among the files, from 0 */
	struct view *raw;     /* the current row's cells, still escaped */
	struct view *cells;   /* the same, decoded */
	bool keep_empty_rows; /* set this to get rows of nothing but tabs, which otherwise are blank
			       */
	struct tsv_state *state;
};

/* Reads the headers of one or more files, usually cli_files(). A missing column reads as empty. */
struct tsv_reader *tsv_open(struct cli_words paths);
struct tsv_reader *tsv_open_path(const char *path);

/* Reads the header of an input that stays the caller's, to close after tsv_close. */
struct tsv_reader *tsv_open_input(struct input *input);

void tsv_close(struct tsv_reader *in);

/* Moves to the next row. False only at a clean end. */
bool tsv_next(struct tsv_reader *in);

/* A column's place, or NOT_FOUND. */
static inline size_t tsv_find(const struct tsv_reader *in, const char *name)
{
	return header_find(&in->header, view_of(name));
}

/* A column's place. A miss dies and lists the columns that exist. */
size_t tsv_require(const struct tsv_reader *in, const char *name);

/* The cell's text. The column NOT_FOUND is empty, so optional columns need no test. */
static inline struct view tsv_cell(const struct tsv_reader *in, size_t column)
{
	return cell_at(in->cells, column);
}

/* The same by name, for a table that is not read in a hot loop. */
static inline struct view tsv_cell_named(const struct tsv_reader *in, const char *name)
{
	return tsv_cell(in, tsv_find(in, name));
}

/* The whole row, still escaped, in the order of `header`, without a line end. */
struct view tsv_line(struct tsv_reader *in);

/* A copy of the first `count` cells, each terminated, that lasts as long as the arena. */
struct view *tsv_keep_cells(const struct tsv_reader *in, size_t count, struct arena *arena);

#define COMMA_HINT " (use a decimal point, and do not group digits)"

/* Each returns false for an empty cell, which was not measured, and dies on a word. */
bool tsv_number(const struct tsv_reader *in, size_t column, struct number *value);
bool tsv_real(const struct tsv_reader *in, size_t column, double *value);
bool tsv_uint(const struct tsv_reader *in, size_t column, uint64_t *value);

/* Of a column that must exist. An empty cell gives 0. */
double tsv_real_named(const struct tsv_reader *in, const char *name);

/* Dies with "FILE:LINE: COLUMN: message". For the row as a whole, use die_at_line(in->input). */
_Noreturn void tsv_die_at(const struct tsv_reader *in, size_t column, const char *format, ...)
	PRINTF_LIKE(3);

/* For tsv_parallel.c. */

/* A reader like `in`, of the lines that are handed over to its input from the current file. */
struct tsv_reader *tsv_open_piece(const struct tsv_reader *in);

/* Gives the warning that reading the piece has earned, if `in` has not given it yet. */
void tsv_finish_piece(struct tsv_reader *in, const struct tsv_reader *piece);

/* Leaves the current file. False if it is the last. */
bool tsv_next_file(struct tsv_reader *in);
