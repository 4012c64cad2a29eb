/* A table whose first rows can be looked at, to learn what its columns hold, and then read. */
#pragma once

#include "common/stream/result.h"

struct feed_row {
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

void feed_close(struct feed *feed);
