#include "common/stream/key.h"

/* Each cell but the last follows its length, so no byte needs an escape. */
void key_add(struct buf *to, const struct view *cells, const column_list *columns)
{
	for (size_t i = 0; i < columns->len; i++) {
		struct view cell = columns->at[i] == NOT_FOUND ? VIEW("") : cells[columns->at[i]];
		uint32_t len = (uint32_t)cell.len;

		if (i + 1 < columns->len)
			buf_add(to, KEY_OF(len));
		buf_add(to, cell);
	}
}

void key_put(struct tsv_writer *out, struct view key, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t len = (uint32_t)key.len;

		if (i + 1 < count) {
			memcpy(&len, key.at, sizeof len);
			key = view_after(key, sizeof len);
		}
		tsv_put(out, view_first(key, len));
		key = view_after(key, len);
	}
}
