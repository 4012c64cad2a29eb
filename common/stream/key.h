/* Several cells of a row as one string of bytes, to group rows by with an intern. */
#pragma once

#include "common/pipe/tsv_writer.h"

typedef ARRAY(size_t) column_list;

/* Adds the key of those columns of a row. The column NOT_FOUND is empty. */
void key_add(struct buf *to, const struct view *cells, const column_list *columns);

/* Puts the `count` cells that a key was made of. */
void key_put(struct tsv_writer *out, struct view key, size_t count);
