/* A table whose first rows can be looked at, to learn what its columns hold, and then read. */
#pragma once

#include "common/stream/key.h"
#include "common/stream/result.h"

struct feed_row {
	const struct header *header;
	const struct view *cells;
	enum status status;
	const char *file;
	uint32_t file_number;
	uint64_t line;
	bool is_open; /* it has no line end, so its file may be cut short */
};

struct feed {
	struct tsv_reader *in;
	size_t status_column; /* or NOT_FOUND */
	bool has_labels;      /* these are result rows */
	ARRAY(struct feed_row) preview;
	size_t replayed;
	bool ended;
	struct arena arena;
};

/* Reads the preview. The feed takes over the reader. */
struct feed feed_open(struct tsv_reader *in);

/* Gives every row, from the first. A row is good until the next call. False at the end. */
bool feed_next(struct feed *feed, struct feed_row *row);

/* The number among `runs` of the row's process, which those columns name. */
uint32_t feed_number_run(const struct feed_row *row, const column_list *labels, struct intern *runs,
			 struct buf *scratch);

/* Dies with `FILE:LINE: COLUMN: "CELL" why`. */
_Noreturn void feed_refuse(const struct feed_row *row, size_t column, const char *why);

void feed_close(struct feed *feed);
