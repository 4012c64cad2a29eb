#include "cmd/junit-emit/shorten.h"

#include "common/base/text.h"

size_t shorten(char *text, size_t len, size_t limit)
{
	struct view whole = { text, len };
	struct view mark = VIEW(" [... cut ...] ");

	if (len <= limit)
		return len;
	if (limit < 4 * mark.len)
		return utf8_first(whole, limit).len;

	size_t half = (limit - mark.len) / 2;
	size_t head = utf8_first(whole, half).len;
	/* utf8_first steps back by up to three bytes to the start of a character. */
	struct view tail = view_after(whole, utf8_first(whole, len - half + 3).len);

	memcpy(text + head, mark.at, mark.len);
	memmove(text + head + mark.len, tail.at, tail.len);
	return head + mark.len + tail.len;
}
