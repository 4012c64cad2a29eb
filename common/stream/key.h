/* Several cells of a row as one string of bytes, to group rows by with an intern. */
#pragma once

#include "common/pipe/tsv_writer.h"

typedef ARRAY(size_t) column_list;

/* Adds the key of those columns of a row. The column NOT_FOUND is empty. */
void key_add(struct buf *to, const struct view *cells, const column_list *columns);

/* Removes and returns the first cell of a key. */
struct view key_take(struct view *key, bool is_last);

/* Puts the `count` cells that a key was made of. */
void key_put(struct tsv_writer *out, struct view key, size_t count);

/* Adds those that are not empty, as a list. */
void key_join(struct buf *to, struct view key, size_t count, const char *separator);

/* What is left of a key of `count` cells without the last. */
struct view key_without_last(struct view key, size_t count);

/* Keys that wait to be interned together, as that is much faster in a large set. Starts zeroed. */
struct key_batch {
	size_t len;
	size_t ends[INTERN_BATCH];
	struct buf text;
};

/* Adds a row's key, and returns whether the batch is now full. */
bool key_batch_add(struct key_batch *batch, const struct view *cells, const column_list *columns);

/* Interns the keys, sets their `numbers`, empties the batch and returns how many there were. */
size_t key_batch_intern(struct key_batch *batch, struct intern *set, size_t numbers[INTERN_BATCH]);
