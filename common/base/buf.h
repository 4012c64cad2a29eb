/* Owned bytes that grow. A buf starts zeroed and ends with buf_free; `len = 0` empties it. */
#pragma once

#include <stdint.h>

#include "common/base/alloc.h"
#include "common/base/fail.h"
#include "common/base/view.h"

struct buf {
	char *at;
	size_t len, cap;
};

/* Where `size` more bytes may be written. Follow with buf_written. Growth moves the bytes. */
static inline char *buf_room(struct buf *buf, size_t size)
{
	if (__builtin_expect(buf->cap - buf->len <= size, 0))
		buf->at = grow(buf->at, &buf->cap, buf->len + size + 1, 1);
	return buf->at + buf->len;
}

/* Takes in what was written from buf_room's result up to `end`. */
static inline void buf_written(struct buf *buf, const char *end)
{
	buf->len = (size_t)(end - buf->at);
}

static inline void buf_add(struct buf *buf, struct view bytes)
{
	if (bytes.len > 0)
		memcpy(buf_room(buf, bytes.len), bytes.at, bytes.len);
	buf->len += bytes.len;
}

/* Replaces the contents with bytes from elsewhere. */
static inline void buf_set(struct buf *buf, struct view bytes)
{
	buf->len = 0;
	buf_add(buf, bytes);
}

static inline void buf_add_str(struct buf *buf, const char *text)
{
	buf_add(buf, view_of(text));
}

static inline void buf_add_char(struct buf *buf, char byte)
{
	*buf_room(buf, 1) = byte;
	buf->len++;
}

/* Adds `separator` unless the buf is empty, for building lists. Returns the buf, to add to. */
static inline struct buf *buf_separate(struct buf *buf, const char *separator)
{
	if (buf->len > 0)
		buf_add_str(buf, separator);
	return buf;
}

/* Adds a part of such a list, unless the part is empty. */
static inline void buf_add_part(struct buf *buf, const char *separator, struct view part)
{
	if (part.len > 0)
		buf_add(buf_separate(buf, separator), part);
}

/* Good until the buf changes. */
static inline struct view buf_view(const struct buf *buf)
{
	return (struct view){ buf->at ? buf->at : "", buf->len };
}

/* The bytes with a terminator, good until the buf changes. */
static inline char *buf_str(struct buf *buf)
{
	*buf_room(buf, 0) = '\0';
	return buf->at;
}

/* Adds a number as format_real and format_uint write it. */
void buf_add_real(struct buf *buf, double value, int digits);
void buf_add_uint(struct buf *buf, uint64_t value);

/* Changes each such byte from `start` on. */
void buf_replace(struct buf *buf, size_t start, char old, char new);

/* Adds a name that is to stand in a stack, where a ';' would split it. That becomes ':'. */
void buf_add_frame(struct buf *buf, struct view name);

void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2);

/* As buf_printf, but it replaces the contents. Returns them, terminated. */
struct view buf_format(struct buf *buf, const char *format, ...) PRINTF_LIKE(2);

void buf_free(struct buf *buf);

/* As buf_printf, into a new string that the caller frees. */
char *text_printf(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
