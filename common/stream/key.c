#include "common/stream/key.h"

/* Each cell but the last follows its length, so no byte needs an escape. */
void key_add(struct buf *to, const struct view *cells, const column_list *columns)
{
	for (size_t i = 0; i < columns->len; i++) {
		struct view cell = cell_at(cells, columns->at[i]);
		uint32_t len = (uint32_t)cell.len;

		if (i + 1 < columns->len)
			buf_add(to, KEY_OF(len));
		buf_add(to, cell);
	}
}

struct view key_take(struct view *key, bool is_last)
{
	uint32_t len = (uint32_t)key->len;

	if (!is_last) {
		memcpy(&len, key->at, sizeof len);
		*key = view_after(*key, sizeof len);
	}

	struct view cell = view_first(*key, len);

	*key = view_after(*key, len);
	return cell;
}

void key_put(struct tsv_writer *out, struct view key, size_t count)
{
	for (; count > 0; count--)
		tsv_put(out, key_take(&key, count == 1));
}

void key_join(struct buf *to, struct view key, size_t count, const char *separator)
{
	for (; count > 0; count--)
		buf_add_part(to, separator, key_take(&key, count == 1));
}

struct view key_without_last(struct view key, size_t count)
{
	size_t end = 0;

	for (uint32_t len; count > 1; count--) {
		memcpy(&len, key.at + end, sizeof len);
		end += sizeof len + len;
	}
	return view_first(key, end);
}

bool key_batch_add(struct key_batch *batch, const struct view *cells, const column_list *columns)
{
	if (batch->len == 0)
		batch->text.len = 0;
	key_add(&batch->text, cells, columns);
	batch->ends[batch->len++] = batch->text.len;
	return batch->len == INTERN_BATCH;
}

static struct view key_at(const struct key_batch *batch, size_t place)
{
	struct view through_key = view_first(buf_view(&batch->text), batch->ends[place]);

	return view_after(through_key, place > 0 ? batch->ends[place - 1] : 0);
}

size_t key_batch_intern(struct key_batch *batch, struct intern *set, size_t numbers[INTERN_BATCH])
{
	struct view keys[INTERN_BATCH];
	size_t count = batch->len;

	for (size_t i = 0; i < count; i++)
		keys[i] = key_at(batch, i);
	intern_add_batch(set, keys, count, numbers);
	batch->len = 0;
	return count;
}
