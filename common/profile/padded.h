/*
 * Copying text that is followed by PADDING readable bytes, as all in an input's window is. To copy
 * too much is faster than to call memcpy, which branches on the length.
 */
#pragma once

#include "common/pipe/tsv_writer.h"

enum { PADDING = 64 };

/* Copies the text and a separator, and returns their end. It overwrites up to PADDING more. */
static inline char *copy_padded(char *to, struct view text, char separator)
{
	for (size_t i = 0; i < text.len; i += PADDING)
		memcpy(to + i, text.at + i, PADDING);
	to[text.len] = separator;
	return to + text.len + 1;
}

static inline void add_padded(struct buf *buf, struct view text, char separator)
{
	buf_written(buf, copy_padded(buf_room(buf, text.len + PADDING), text, separator));
}

/* Puts cells that need no escapes. */
static inline void put_padded(struct tsv_writer *out, const struct view *cells, size_t count)
{
	struct buf *buf = &out->output->buf;
	size_t size = count + PADDING;

#pragma GCC unroll 8
	for (size_t i = 0; i < count; i++)
		size += cells[i].len;

	char *to = buf_room(buf, size);

#pragma GCC unroll 8
	for (size_t i = 0; i < count; i++)
		to = copy_padded(to, cells[i], '\t');
	buf_written(buf, to);
	out->cells += count;
}
