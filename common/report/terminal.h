/* Aligned columns on standard output. */
#pragma once

#include "common/base/buf.h"

enum colour { PLAIN, BOLD, DIM, RED, GREEN, YELLOW };

enum cell_kind {
	CELL_FIGURE, /* a column of nothing else aligns to the right */
	CELL_WORDS,
	CELL_STACK, /* cut at its start, as stacks differ in their ends */
};

struct grid;

/* A cell wider than `widest` is cut. */
struct grid *grid_new(size_t columns, size_t widest, bool is_coloured);

/* Adds the next cell, made safe for a terminal. */
void grid_put(struct grid *grid, struct view text, enum colour colour, enum cell_kind kind);

/* Adds a line of its own between rows. */
void grid_put_line(struct grid *grid, struct view text, enum colour colour);

/* Leaves out the columns that have only a heading, unless rows have been written already. */
void grid_hide_empty_columns(struct grid *grid);

/* Writes the whole rows that are held. Later rows line up with them as far as they fit. */
void grid_flush(struct grid *grid);
