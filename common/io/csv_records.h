/*
 * libcsv's records, one at a time and with their line numbers. Lines end in LF, CRLF or CR.
 * Programs use csv_reader.h.
 */
#pragma once

#include <csv.h>

#include "common/io/input.h"

enum { CSV_MAX_COLUMNS = 10000 };

enum csv_fault {
	CSV_FINE,
	CSV_TEXT_AFTER_QUOTE, /* the window starts with that text */
	CSV_OPEN_QUOTE,
	CSV_LONG_ROW,
	CSV_FAILURE_LINE, /* the window starts with it */
};

struct csv_records {
	struct input *input; /* its `line` is where the current record starts */
	bool goes_on;        /* read only the window, whose end ends no record: more will follow */
	bool is_above_rows;  /* so a row of empty cells is no record even if they are quoted */
	uint64_t lines_ended;
	enum csv_fault fault;

	/* The current record, good until the next. */
	size_t width;
	ARRAY(struct view) cells; /* no more than CSV_MAX_COLUMNS are kept */
	struct buf text;          /* those cells, each followed by a blank */
	bool after_gap;           /* empty rows came before it */

	/* Private. */
	struct csv_parser parser;
	uint64_t first_line;
	size_t fed; /* bytes of a record that has not ended */
	bool after_cr, has_quote;
};

/* With `trim`, blanks around cells are dropped. The input stays the caller's. */
void csv_records_start(struct csv_records *records, struct input *in, char separator, bool trim);

/* Moves to the next record that is more than separators and blanks. False at the end or a fault. */
bool csv_records_next(struct csv_records *records);

/* Whether what was read ends with a whole line and a whole record. */
static inline bool csv_records_at_rest(const struct csv_records *records)
{
	return records->fed == 0 && !records->after_cr;
}

void csv_records_free(struct csv_records *records);
