#include "common/proc/excerpt.h"

#include <inttypes.h>

#include "common/base/text.h"

enum { LONGEST_CHARACTER = 4 };

static struct view last_bytes(struct view bytes, size_t count)
{
	return view_after(bytes, bytes.len - MIN(bytes.len, count));
}

void excerpt_add(struct excerpt *excerpt, struct view bytes)
{
	struct view first = view_first(bytes, excerpt->keep - excerpt->head.len);
	struct buf *tail = &excerpt->tail;

	excerpt->total += bytes.len;
	buf_add(&excerpt->head, first);
	buf_add(tail, last_bytes(view_after(bytes, first.len), excerpt->keep));
	/* Trimming only at twice the size keeps many small writes cheap. */
	if (tail->len >= 2 * excerpt->keep) {
		memmove(tail->at, tail->at + tail->len - excerpt->keep, excerpt->keep);
		tail->len = excerpt->keep;
	}
}

void excerpt_write(struct buf *to, const struct excerpt *excerpt)
{
	struct view head = buf_view(&excerpt->head);
	struct view tail = last_bytes(buf_view(&excerpt->tail), excerpt->keep);

	if (head.len + tail.len == excerpt->total) {
		buf_add(to, head);
		buf_add(to, tail);
		return;
	}
	/* Each cut moves to the start of a character, so that valid UTF-8 stays valid. */
	head.len--;
	for (int i = 1; i < LONGEST_CHARACTER && utf8_continues(head.at[head.len]); i++)
		head.len--;
	for (int i = 1; i < LONGEST_CHARACTER && utf8_continues(tail.at[0]); i++)
		tail = view_after(tail, 1);
	buf_add(to, head);
	buf_printf(to, "\n[... %" PRIu64 " bytes left out ...]\n",
		   excerpt->total - head.len - tail.len);
	buf_add(to, tail);
}

void excerpt_free(struct excerpt *excerpt)
{
	buf_free(&excerpt->head);
	buf_free(&excerpt->tail);
}
