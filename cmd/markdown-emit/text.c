/*
 * Backslashes are not enough: GitHub finds @mentions, #references, :emoji: and links in the
 * rendered text. It leaves code spans alone, so any text with markup in it becomes one.
 */
#include "cmd/markdown-emit/text.h"

#include <ctype.h>

#include "common/report/markup.h"

static bool is_word_at(struct view text, size_t place)
{
	return place < text.len && isalnum((unsigned char)text.at[place]);
}

static bool is_harmless_at(struct view text, size_t place)
{
	unsigned char byte = (unsigned char)text.at[place];

	if (byte == '_') /* inside a word it starts no emphasis */
		return place > 0 && is_word_at(text, place - 1) && is_word_at(text, place + 1);
	if (byte == ':')
		return view_starts_with(view_after(text, place), ": ");
	return isalnum(byte) || byte >= 0x80 || strchr(" .,;'\"?!%+-=/()", byte);
}

static bool is_plain(struct view text)
{
	for (size_t i = 0; i < text.len; i++)
		if (!is_harmless_at(text, i))
			return false;
	return !view_find(text, "www.") && !view_find(text, "GH-") && !view_find(text, "gh-");
}

static void add_fence(struct buf *to, struct view text)
{
	size_t longest = 0, run = 0;

	for (size_t i = 0; i < text.len; i++) {
		run = text.at[i] == '`' ? run + 1 : 0;
		longest = MAX(longest, run);
	}
	for (size_t i = 0; i <= longest; i++)
		buf_add_char(to, '`');
}

static void add_code_span(struct buf *to, struct view text, enum place place)
{
	/* A renderer drops one blank at each end, which keeps backticks off the fence. */
	const char *padding = view_find(text, "`") ? " " : "";

	add_fence(to, text);
	buf_add_str(to, padding);
	for (size_t i = 0; i < text.len; i++) {
		if (text.at[i] == '|' && place == IN_TABLE)
			buf_add_char(to, '\\');
		buf_add_char(to, text.at[i]);
	}
	buf_add_str(to, padding);
	add_fence(to, text);
}

void markdown_add(struct buf *to, struct view text, size_t size, enum place place)
{
	struct buf excerpt = { 0 };

	add_excerpt(&excerpt, text, size);

	struct view shown = view_trim(buf_view(&excerpt));

	if (is_plain(shown))
		buf_add(to, shown);
	else
		add_code_span(to, shown, place);
	buf_free(&excerpt);
}
