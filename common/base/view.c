#include "common/base/view.h"

#include <ctype.h>

#include "common/base/alloc.h"

static bool is_blank(char byte)
{
	return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

bool view_equal_nocase(struct view a, struct view b)
{
	if (a.len != b.len)
		return false;
	for (size_t i = 0; i < a.len; i++)
		if (a.at[i] != b.at[i] &&
		    tolower((unsigned char)a.at[i]) != tolower((unsigned char)b.at[i]))
			return false;
	return true;
}

int view_compare(struct view a, struct view b)
{
	int order = a.len && b.len ? memcmp(a.at, b.at, MIN(a.len, b.len)) : 0;

	return order ? order : ORDER(a.len, b.len);
}

const char *view_find(struct view view, const char *text)
{
	return view.at ? memmem(view.at, view.len, text, strlen(text)) : NULL;
}

size_t view_place_among(struct view view, const char *words)
{
	struct view rest = view_of(words), word;

	for (size_t place = 0; (word = view_word(&rest)).len > 0; place++)
		if (view_equal_nocase(view, word))
			return place;
	return SIZE_MAX;
}

bool view_is_one_of(struct view view, const char *words)
{
	return view_place_among(view, words) != SIZE_MAX;
}

struct view word_at(const char *words, size_t place)
{
	struct view rest = view_of(words), word = view_word(&rest);

	for (; place > 0 && word.len > 0; place--)
		word = view_word(&rest);
	return word;
}

static struct view without_leading_blanks(struct view view)
{
	while (view.len > 0 && is_blank(view.at[0]))
		view = view_after(view, 1);
	return view;
}

struct view view_trim(struct view view)
{
	while (view.len > 0 && is_blank(view.at[view.len - 1]))
		view.len--;
	return without_leading_blanks(view);
}

bool view_split(struct view *rest, char separator, struct view *field)
{
	const char *end;

	if (!rest->at)
		return false;
	end = memchr(rest->at, separator, rest->len);
	*field = end ? view_between(rest->at, end) : *rest;
	*rest = end ? view_after(*rest, field->len + 1) : (struct view){ 0 };
	return true;
}

bool view_split_last(struct view *rest, char separator, struct view *last)
{
	const char *at = rest->len > 0 ? memrchr(rest->at, separator, rest->len) : NULL;

	if (!at)
		return false;
	*last = view_between(at + 1, rest->at + rest->len);
	rest->len -= last->len + 1;
	return true;
}

struct view view_last_field(struct view view, char separator)
{
	struct view last = view;

	view_split_last(&view, separator, &last);
	return last;
}

size_t view_count(struct view view, char byte)
{
	enum { RUN = 224 }; /* so that a byte holds the count, and the compiler can use vectors */
	size_t count = 0;

	for (; view.len >= RUN; view = view_after(view, RUN)) {
		unsigned char in_run = 0;

		for (size_t i = 0; i < RUN; i++)
			in_run = (unsigned char)(in_run + (view.at[i] == byte));
		count += in_run;
	}
	for (size_t i = 0; i < view.len; i++)
		count += view.at[i] == byte;
	return count;
}

struct view view_word(struct view *rest)
{
	struct view text = without_leading_blanks(*rest);
	size_t len = 0;

	while (len < text.len && !is_blank(text.at[len]))
		len++;
	*rest = view_after(text, len);
	return view_first(text, len);
}

char *view_dup(struct view view)
{
	char *copy = allocate(view.len + 1, 1);

	if (view.len > 0)
		memcpy(copy, view.at, view.len);
	return copy;
}
