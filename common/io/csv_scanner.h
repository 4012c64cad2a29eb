/*
 * The records of a CSV file whose separator is known. libcsv parses them, but for plain lines,
 * which only need to be split. Lines end in LF, CRLF or CR. Programs use csv_reader.h.
 */
#pragma once

#include <csv.h>

#include "common/io/input.h"

struct csv_scanner {
	struct input *input; /* its `line` is where the current record starts */
	char separator;
	size_t most_cells; /* a wider record dies */
	bool libcsv_only;  /* no shortcut for plain lines */

	/* The current record, good until the next. */
	ARRAY(struct view) cells;
	struct view joined; /* the cells, one byte apart; zeroed if TSV must escape any */
	bool after_gap;     /* empty rows came before it */

	/* Private. */
	struct csv_parser parser;
	struct buf text;
	uint64_t lines_ended;
	bool after_cr, has_quote, record_ended;
};

/* With `trim`, blanks around cells are dropped. The input stays the caller's. */
void csv_scanner_start(struct csv_scanner *scanner, struct input *in, char separator, bool trim);

/* Moves to the next record that is more than separators and blanks. False at the end. */
bool csv_scanner_next(struct csv_scanner *scanner);

void csv_scanner_free(struct csv_scanner *scanner);
