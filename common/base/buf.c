#include "common/base/buf.h"

#include <stdarg.h>
#include <stdio.h>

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

void buf_free(struct buf *buf)
{
	free(buf->at);
	*buf = (struct buf){ 0 };
}
