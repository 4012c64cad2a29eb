/* Aligned columns on standard output. */
#pragma once

#include "common/base/buf.h"

enum colour { PLAIN, BOLD, DIM, RED, GREEN, YELLOW };

struct grid;

/* A cell wider than `widest` is cut. */
struct grid *grid_new(size_t columns, size_t widest, bool is_coloured);

/* Adds the next cell, made safe for a terminal. A column of numbers aligns to the right. */
void grid_put(struct grid *grid, struct view text, enum colour colour, bool is_word);

/* Adds a line of its own between rows. */
void grid_put_line(struct grid *grid, struct view text, enum colour colour);

/* Leaves out the columns that have only a heading, unless rows have been written already. */
void grid_hide_empty_columns(struct grid *grid);

/* Writes the whole rows that are held. Later rows line up with them as far as they fit. */
void grid_flush(struct grid *grid);
