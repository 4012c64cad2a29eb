/* The column names of a table, in order. A header starts zeroed and owns its names. */
#pragma once

#include "common/base/intern.h"

enum { MAX_COLUMNS = 10000 };

struct header {
	size_t width;
	struct intern names;
	struct intern folded;        /* the names trimmed and in lower case */
	ARRAY(size_t) folded_column; /* NOT_FOUND where two columns fold alike */
};

/* Appends a column and returns its place. Dies on a repeated name or too many columns. */
size_t header_add(struct header *header, struct view name);

/* Appends each of the blank-separated names. */
void header_add_words(struct header *header, const char *names);

/* Appends the first `count` columns of another header. */
void header_add_first(struct header *header, const struct header *from, size_t count);

/* Terminated, and good until the header is freed or merged into. */
struct view header_name(const struct header *header, size_t column);

/* The column of that name; failing that, the only one that differs in case; or NOT_FOUND. */
size_t header_find(const struct header *header, struct view name);

/*
 * The place of `status` if `message` follows it, which marks result rows; or NOT_FOUND.
 * It is also the number of labels.
 */
size_t header_find_status(const struct header *header);

/* The column of that name among the measures, or NOT_FOUND. Before `status` it would be a label. */
size_t header_find_measure(const struct header *header, const char *name);

/* The column NOT_FOUND is empty, so optional columns need no test. */
static inline struct view cell_at(const struct view *cells, size_t column)
{
	return column == NOT_FOUND ? VIEW("") : cells[column];
}

/* Where a column of `other` belongs in `header`, or NOT_FOUND. No two get the same place. */
size_t header_match(const struct header *header, const struct header *other, size_t column);

/* Adds the columns that `header` lacks: labels before `status`, the others at the end. */
void header_merge(struct header *header, const struct header *more);

void header_free(struct header *header);
