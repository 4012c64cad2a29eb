/* A table in CSV as spreadsheets save it. Bad input dies with its file, line and cause. */
#pragma once

#include "common/base/intern.h"
#include "common/base/number.h"
#include "common/io/csv_records.h"

struct csv_options {
	char separator;    /* 0 to find it */
	bool header_first; /* look for no title above the header */
};

struct csv_reader {
	struct input *input;
	struct view *names; /* trimmed, and good until csv_close; they may be empty or repeat */
	size_t width;
	size_t least_width; /* of a row; if the caller lowers it, absent cells read as empty */
	bool has_rows;      /* csv_next has given one */
	char separator;
	bool trims; /* blanks around cells are dropped */
	struct csv_records records;
	struct arena arena;
};

/* Reads up to the header. The input stays the caller's, to close after csv_close. */
struct csv_reader *csv_open(struct input *in, struct csv_options options);
void csv_close(struct csv_reader *csv);

/* Moves to the next row. False only at a clean end. */
bool csv_next(struct csv_reader *csv);

/* Whether two names differ only in letter case, blanks and underscores. */
bool csv_same_name(struct view a, struct view b);

/* The first column of that name, in the sense of csv_same_name, or NOT_FOUND. */
size_t csv_find(const struct csv_reader *csv, const char *name);

/* As csv_find, but a miss dies and lists the columns that exist. */
size_t csv_require(const struct csv_reader *csv, const char *name);

/* The cell without blanks around it, good until csv_next. The column NOT_FOUND is empty. */
struct view csv_text(const struct csv_reader *csv, size_t column);

/* Dies unless the cell is a number. */
struct number csv_number(const struct csv_reader *csv, size_t column);

/* Dies with `FILE:LINE: COLUMN: "CELL" is not EXPECTED`. */
_Noreturn void csv_refuse(const struct csv_reader *csv, size_t column, const char *expected);
