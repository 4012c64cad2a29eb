/* Borrowed bytes. A view owns nothing, may hold NULs and is not terminated. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A zeroed view is empty. */
struct view {
	const char *at;
	size_t len;
};

#define VIEW(literal) ((struct view){ "" literal, sizeof(literal) - 1 })

/* The arguments for "%.*s". */
#define VIEW_ARGS(view) (int)(view).len, ((view).at ? (view).at : "")

/* NULL gives an empty view. */
static inline struct view view_of(const char *text)
{
	return (struct view){ text ? text : "", text ? strlen(text) : 0 };
}

static inline struct view view_between(const char *start, const char *end)
{
	return (struct view){ start, (size_t)(end - start) };
}

/* The first `count` bytes, or all of a shorter view. */
static inline struct view view_first(struct view view, size_t count)
{
	return (struct view){ view.at, count < view.len ? count : view.len };
}

/* What follows the first `count` bytes. */
static inline struct view view_after(struct view view, size_t count)
{
	count = view_first(view, count).len;
	return count ? (struct view){ view.at + count, view.len - count } : view;
}

static inline bool view_equal(struct view a, struct view b)
{
	return a.len == b.len && (a.len == 0 || memcmp(a.at, b.at, a.len) == 0);
}

/* Whether the bytes start with a constant. Above 16 of them, the compiler would call memcmp. */
static inline __attribute__((always_inline)) bool bytes_match(const char *bytes, struct view known)
{
	if (known.len <= 16 || known.len > 32)
		return memcmp(bytes, known.at, known.len) == 0;
	return memcmp(bytes, known.at, 16) == 0 &&
	       memcmp(bytes + known.len - 16, known.at + known.len - 16, 16) == 0;
}

static inline bool view_is(struct view view, const char *text)
{
	return view_equal(view, view_of(text));
}

static inline bool view_starts_with(struct view view, const char *prefix)
{
	return view_is(view_first(view, strlen(prefix)), prefix);
}

static inline bool view_ends_with(struct view view, const char *suffix)
{
	size_t len = strlen(suffix);

	return view.len >= len && view_is(view_after(view, view.len - len), suffix);
}

/* If the view starts with `prefix`, removes it and returns true. */
static inline bool view_take(struct view *view, const char *prefix)
{
	if (!view_starts_with(*view, prefix))
		return false;
	*view = view_after(*view, strlen(prefix));
	return true;
}

/* The same for its end. */
static inline bool view_take_end(struct view *view, const char *suffix)
{
	if (!view_ends_with(*view, suffix))
		return false;
	view->len -= strlen(suffix);
	return true;
}

/* What follows the last `separator`, or all of a view that has none. */
struct view view_last_field(struct view view, char separator);

/* Moves that field to *last, and takes the separator off too. False if there is none. */
bool view_split_last(struct view *rest, char separator, struct view *last);

/* How often the byte occurs. */
size_t view_count(struct view view, char byte);

/* Ignores the case of ASCII letters. */
bool view_equal_nocase(struct view a, struct view b);

/* Byte order, as in strcmp. */
int view_compare(struct view a, struct view b);

/* Where `text` first occurs, or NULL. */
const char *view_find(struct view view, const char *text);

/* Whether the view is one of the blank-separated `words`, in any letter case. */
bool view_is_one_of(struct view view, const char *words);

/* Its place among them, from 0; SIZE_MAX if it is none. */
size_t view_place_among(struct view view, const char *words);

/* The word at that place; empty past the last. */
struct view word_at(const char *words, size_t place);

/* Without blanks, tabs and line ends on either side. */
struct view view_trim(struct view view);

/*
 * Moves the next field of *rest into *field: `while (view_split(&rest, ',', &field))`.
 * "a," has two fields and "" has one. After the last, *rest is zeroed, which has none.
 */
bool view_split(struct view *rest, char separator, struct view *field);

/* Removes and returns the next run of bytes that are not blank; empty at the end. */
struct view view_word(struct view *rest);

/* Loops that declare their first argument, and leave the view as it is. */
#define FOR_WORDS(word, text) \
	for (struct view word, word##_rest = (text); ((word) = view_word(&word##_rest)).len > 0;)
#define FOR_FIELDS(field, text, separator)             \
	for (struct view field, field##_rest = (text); \
	     view_split(&field##_rest, separator, &(field));)

/* A terminated copy, which the caller frees. */
char *view_dup(struct view view);
