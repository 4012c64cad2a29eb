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

void buf_add_frame(struct buf *buf, struct view name)
{
	size_t start = buf->len;

	buf_add(buf, name);
	for (size_t i = start; i < buf->len; i++)
		if (buf->at[i] == ';')
			buf->at[i] = ':';
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	size_t room = 127;

	for (;;) {
		char *to = buf_room(buf, room);
		va_list arguments;
		int len;

		va_start(arguments, format);
		len = vsnprintf(to, room + 1, format, arguments);
		va_end(arguments);
		if (len < 0)
			die_errno("cannot format text");
		if ((size_t)len <= room) {
			buf_written(buf, to + len);
			return;
		}
		room = (size_t)len;
	}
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
