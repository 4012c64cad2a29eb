/* Words of perf script text. perf pads its fields, so a word's width tells much about it. */
#pragma once

#include "common/base/view.h"

enum { ADDRESS_WIDTH = 16 };

struct word {
	struct view text; /* empty at the end of the line */
	size_t width;     /* with the blanks before it */
};

static inline bool is_blank(char byte)
{
	return byte == ' ' || byte == '\t';
}

static inline bool is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

static inline bool is_hex_digit(char byte)
{
	/* Without a branch, which the digits of addresses would keep mispredicting. */
	return (int)is_digit(byte) | (int)(byte >= 'a' && byte <= 'f');
}

static inline bool is_address(struct view text)
{
	if (text.len == 0 || text.len > ADDRESS_WIDTH)
		return false;
	for (size_t i = 0; i < text.len; i++)
		if (!is_hex_digit(text.at[i]))
			return false;
	return true;
}

static inline struct view without_trailing_blanks(struct view text)
{
	while (text.len > 0 && is_blank(text.at[text.len - 1]))
		text.len--;
	return text;
}

static inline struct view without_leading_blanks(struct view text)
{
	const char *at = text.at;
	const char *end = text.at + text.len;

	while (at < end && is_blank(*at))
		at++;
	return view_between(at, end);
}

/* Removes the next word from *rest. */
static inline struct word take_word(struct view *rest)
{
	const char *end = rest->at + rest->len;
	const char *start = without_leading_blanks(*rest).at;
	const char *at = start;

	while (at < end && !is_blank(*at))
		at++;

	struct word word = { view_between(start, at), (size_t)(at - rest->at) };

	*rest = view_between(at, end);
	return word;
}

static inline struct word first_word(struct view text)
{
	return take_word(&text);
}

/* Whether the word was printed with "%16lx". */
static inline bool is_wide_address(struct word word)
{
	return word.width >= ADDRESS_WIDTH && is_address(word.text);
}

/* A quick test, for text that should be a frame, that it has perf's own layout. */
static inline bool starts_with_wide_address(struct view text)
{
	if (text.len < ADDRESS_WIDTH || !is_hex_digit(text.at[ADDRESS_WIDTH - 1]))
		return false;
	return text.len == ADDRESS_WIDTH || text.at[ADDRESS_WIDTH] == ' ';
}
