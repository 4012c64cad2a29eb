#include "common/stream/column_name.h"

#include <ctype.h>

static int byte_at(struct view name, size_t place)
{
	return place < name.len ? (unsigned char)name.at[place] : 0;
}

/* As the I of GCInfo and the B of CodeBytes do, but not the V of the plural IVs. */
static bool capital_starts_word(struct view name, size_t place)
{
	int next = byte_at(name, place + 1);
	bool is_plural = next == 's' && !islower(byte_at(name, place + 2));

	if (place == 0 || !isupper(byte_at(name, place)))
		return false;
	return islower(byte_at(name, place - 1)) || (islower(next) && !is_plural);
}

void column_name_add(struct buf *to, struct view name)
{
	bool in_word = false;

	for (size_t i = 0; i < name.len; i++) {
		int byte = byte_at(name, i);

		if (isascii(byte) && !isalnum(byte)) {
			in_word = false;
			continue;
		}
		if (!in_word || capital_starts_word(name, i))
			buf_separate(to, "_");
		buf_add_char(to, (char)tolower(byte));
		in_word = true;
	}
}
