#include "cmd/job-randomize/template.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "common/base/intern.h"
#include "common/base/number.h"
#include "common/base/text.h"

struct expansion {
	struct buf *to;
	MAP(uint64_t) repeats; /* of each seed that placeholders have had */
	const char *problem;
};

uint64_t derive_seed(uint64_t seed, struct view part)
{
	return XXH3_64bits_withSeed(part.at, part.len, seed);
}

/* Written out in digits, so that byte order plays no part. */
static uint64_t derive_nth_seed(uint64_t seed, uint64_t number)
{
	char digits[NUMBER_ROOM];

	return derive_seed(seed, view_between(digits, format_uint(digits, number)));
}

/* From 0 to `most`. */
static uint64_t pick(uint64_t seed, uint64_t most)
{
	return most == UINT64_MAX ? seed : seed % (most + 1);
}

static bool refuse(struct expansion *expansion, struct view placeholder, const char *why)
{
	expansion->problem = text_printf("%s %s", quoted(placeholder), why);
	return false;
}

/* The length of the text before the first `stop` outside braces, such as those of ${HOME}. */
static size_t length_before(struct view text, char stop)
{
	size_t depth = 0, len = 0;

	for (; len < text.len && (depth > 0 || text.at[len] != stop); len++) {
		if (text.at[len] == '{')
			depth++;
		else if (text.at[len] == '}')
			depth--;
	}
	return len;
}

static bool expand(struct expansion *expansion, struct view text, uint64_t seed, unsigned depth);

/* Every alternative is expanded, so that a mistake in one shows whatever the seed. */
static bool expand_choice(struct expansion *expansion, struct view body, uint64_t seed,
			  unsigned depth)
{
	size_t bars = 0;

	for (size_t at = length_before(body, '|'); at < body.len; bars++)
		at += 1 + length_before(view_after(body, at + 1), '|');

	uint64_t chosen = pick(seed, bars);

	for (size_t i = 0; i <= bars; i++) {
		struct view alternative = view_first(body, length_before(body, '|'));
		size_t start = expansion->to->len;

		if (!expand(expansion, alternative, seed, depth + 1))
			return false;
		if (i != chosen)
			expansion->to->len = start;
		body = view_after(body, alternative.len + 1);
	}
	return true;
}

static bool parse_bound(struct view text, int128 *bound)
{
	struct number number;

	if (!parse_number(text, &number) || !number.is_integer)
		return false;
	*bound = number.integer;
	return *bound >= INT64_MIN && *bound <= INT64_MAX;
}

static bool expand_range(struct expansion *expansion, struct view placeholder, struct view body,
			 uint64_t seed, unsigned depth)
{
	struct buf *to = expansion->to;
	size_t start = to->len;
	int128 low, high;

	if (!expand(expansion, body, seed, depth + 1))
		return false;

	struct view range = view_after(buf_view(to), start);
	const char *dots = view_find(range, "..");

	if (!dots)
		return refuse(expansion, placeholder,
			      "is neither @{a|b} nor @{LOW..HIGH}; write @@{ for a literal @{");
	if (!parse_bound(view_between(range.at, dots), &low) ||
	    !parse_bound(view_between(dots + 2, range.at + range.len), &high))
		return refuse(expansion, placeholder, "needs whole numbers that fit in 64 bits");
	if (low > high)
		return refuse(expansion, placeholder, "has its low end above its high end");
	to->len = start;
	buf_written(to, format_int(buf_room(to, NUMBER_ROOM),
				   (int64_t)(low + pick(seed, (uint64_t)(high - low)))));
	return true;
}

static uint64_t seed_for(struct expansion *expansion, struct view placeholder, uint64_t outer_seed)
{
	uint64_t seed = derive_seed(outer_seed, placeholder);

	return derive_nth_seed(seed, (*MAP_ADD(expansion->repeats, KEY_OF(seed), 0))++);
}

/* Expands the placeholder at the front of *text, and removes it. */
static bool expand_placeholder(struct expansion *expansion, struct view *text, uint64_t outer_seed,
			       unsigned depth)
{
	struct view rest = view_after(*text, strlen("@{"));
	struct view body = view_first(rest, length_before(rest, '}'));
	struct view placeholder = view_first(*text, body.len + strlen("@{}"));

	if (body.len == rest.len)
		return refuse(expansion, placeholder, "has no closing }");
	if (depth == TEMPLATE_MAX_DEPTH)
		return refuse(expansion, placeholder, "is nested deeper than the limit of 32");
	*text = view_after(*text, placeholder.len);

	uint64_t seed = seed_for(expansion, placeholder, outer_seed);

	if (length_before(body, '|') < body.len)
		return expand_choice(expansion, body, seed, depth);
	return expand_range(expansion, placeholder, body, seed, depth);
}

static bool expand(struct expansion *expansion, struct view text, uint64_t seed, unsigned depth)
{
	while (text.len > 0) {
		if (view_take(&text, "@@{")) {
			buf_add_str(expansion->to, "@{");
		} else if (!view_starts_with(text, "@{")) {
			buf_add_char(expansion->to, text.at[0]);
			text = view_after(text, 1);
		} else if (!expand_placeholder(expansion, &text, seed, depth)) {
			return false;
		}
	}
	return true;
}

const char *template_expand(struct buf *to, struct view template, uint64_t seed)
{
	struct expansion expansion = { .to = to };

	expand(&expansion, template, seed, 0);
	intern_free(&expansion.repeats.keys);
	free(expansion.repeats.at);
	return expansion.problem;
}
