/* What has been seen of each column, and from that its place and name in the output. */
#pragma once

#include "common/stream/schema.h"

struct column {
	bool from_script;
	bool is_label;
	bool is_plain; /* it came from a table without `status`, so only its cells tell its role */
	struct survey seen;
	size_t namesake; /* of a script's column: the input's column of that name, or NOT_FOUND */
	bool differs;    /* a cell was not the same as its namesake's */
	bool is_needed;  /* of the input's text: a row that did not pass has some */
	bool is_traits;  /* it is its side's `traits` */
	bool is_input_text; /* and no label, such as a job's output */
	bool is_written;
	struct buf first; /* of `traits`: its first cell that is not empty */
	struct buf cell;  /* of the row being written */
};

/* The input's columns come first, in their own places; the script's follow as they appear. */
struct columns {
	const struct header *input;
	size_t input_status; /* or NOT_FOUND */
	struct header script;
	ARRAY(struct column) all;
	ARRAY(size_t) written; /* places in `all`, in the output's order, without the status */
	size_t label_count;    /* of `written` */
	struct header output;
	struct buf traits; /* of the row being written */
};

/* `input` must outlive the result. */
struct columns columns_of_input(const struct header *input);

/* The place in `all` for a column of the script's output, which is added if it is new. */
size_t columns_place(struct columns *columns, const struct header *output, size_t column);

/* Once all cells are surveyed: fills in `written` and `output`. */
void columns_lay_out(struct columns *columns);

/* Sets `traits` from both sides' cells, under the names that the output uses. */
void columns_merge_traits(struct columns *columns);
