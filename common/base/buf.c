#include "common/base/buf.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/base/number.h"

void buf_add_real(struct buf *buf, double value, int digits)
{
	buf_written(buf, format_real(buf_room(buf, NUMBER_ROOM), value, digits));
}

void buf_add_uint(struct buf *buf, uint64_t value)
{
	buf_written(buf, format_uint(buf_room(buf, NUMBER_ROOM), value));
}

void buf_replace(struct buf *buf, size_t start, char old, char new)
{
	for (char *at; start < buf->len && (at = memchr(buf->at + start, old, buf->len - start));) {
		*at = new;
		start = (size_t)(at + 1 - buf->at);
	}
}

void buf_add_frame(struct buf *buf, struct view name)
{
	buf_add(buf, name);
	buf_replace(buf, buf->len - name.len, ';', ':');
}

static __attribute__((format(printf, 2, 0))) void add_formatted(struct buf *buf, const char *format,
								va_list arguments)
{
	enum { USUAL_ROOM = 127 };
	va_list again;

	va_copy(again, arguments);

	int len = vsnprintf(buf_room(buf, USUAL_ROOM), USUAL_ROOM + 1, format, arguments);

	if (len < 0)
		die_errno("cannot format text");
	if (len > USUAL_ROOM)
		vsnprintf(buf_room(buf, (size_t)len), (size_t)len + 1, format, again);
	va_end(again);
	buf->len += (size_t)len;
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_formatted(buf, format, arguments);
	va_end(arguments);
}

struct view buf_format(struct buf *buf, const char *format, ...)
{
	va_list arguments;

	buf->len = 0;
	va_start(arguments, format);
	add_formatted(buf, format, arguments);
	va_end(arguments);
	return buf_view(buf);
}

char *text_printf(const char *format, ...)
{
	va_list arguments;
	char *text;
	int len;

	va_start(arguments, format);
	len = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (len < 0)
		die_errno("cannot format text");
	return text;
}

void buf_free(struct buf *buf)
{
	free(buf->at);
	*buf = (struct buf){ 0 };
}
