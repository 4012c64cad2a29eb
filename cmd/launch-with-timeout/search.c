#include "cmd/launch-with-timeout/search.h"

#include "common/base/text.h"

enum { WINDOW = 4 * SEARCH_LONGEST_MATCH, LOOKBEHIND = 4 << 10, LINE_BEFORE = 80, LINE = 240 };
enum { CUT_CHARACTER = 3 }; /* the most bytes that a window may hold of one */

static bool is_wanted(const struct findings *findings, size_t check)
{
	return findings->patterns[check] && !findings->found[check];
}

static struct view line_around(struct view text, size_t offset)
{
	size_t start = offset;
	struct view rest, line;

	while (start > 0 && offset - start < LINE_BEFORE && text.at[start - 1] != '\n')
		start--;
	while (start < offset && utf8_continues(text.at[start]))
		start++;
	rest = view_first(view_after(text, start), LINE + 1);
	view_split(&rest, '\n', &line);
	return view_trim(utf8_first(line, LINE));
}

static bool is_ascii(const char *bytes, size_t len)
{
	unsigned char all = 0;

	for (size_t i = 0; i < len; i++)
		all |= (unsigned char)bytes[i];
	return all < 0x80;
}

/* To PCRE2 a byte that is not UTF-8 matches nothing, not even a dot, so it becomes a SUB. */
static void mend_window(struct search *search, size_t end)
{
	enum { STRIDE = 256, SUB = 0x1A };
	struct view text = buf_view(&search->window);

	for (size_t *at = &search->mended; *at < end;) {
		size_t stop = MIN(*at + STRIDE, end);

		if (stop - *at == STRIDE && is_ascii(text.at + *at, STRIDE))
			*at = stop;
		while (*at < stop) {
			struct view rest = view_after(text, *at);

			if (utf8_take(&rest) == REPLACEMENT_CHARACTER &&
			    rest.at == text.at + *at + 1)
				search->window.at[*at] = SUB;
			*at = text.len - rest.len;
		}
	}
}

/* Accepts matches that start before `limit`. A later one may depend on what is still to come. */
static void search_window(struct search *search, size_t limit, uint32_t flags)
{
	struct findings *findings = search->findings;
	struct view text = buf_view(&search->window);

	if (search->start > 0)
		flags |= PCRE2_NOTBOL;
	for (size_t check = 0; check < CHECK_COUNT; check++) {
		struct pattern *pattern = findings->patterns[check];
		int result;

		if (!is_wanted(findings, check))
			continue;
		result = pattern_search(pattern, text, search->start, flags);
		if (result < PCRE2_ERROR_PARTIAL)
			die("%s", pattern_trouble(pattern, result));
		if (result >= 0 && pcre2_get_startchar(pattern->match) < limit) {
			findings->found[check] = true;
			buf_add(&findings->line[check],
				line_around(text, pcre2_get_startchar(pattern->match)));
		}
	}
}

bool findings_are_wanted(const struct findings *findings)
{
	for (size_t check = 0; check < CHECK_COUNT; check++)
		if (is_wanted(findings, check))
			return true;
	return false;
}

void search_add(struct search *search, struct view bytes)
{
	const size_t kept = LOOKBEHIND + SEARCH_LONGEST_MATCH;
	struct buf *window = &search->window;

	while (bytes.len > 0 && findings_are_wanted(search->findings)) {
		struct view part = view_first(bytes, WINDOW - window->len);

		buf_add(window, part);
		bytes = view_after(bytes, part.len);
		if (window->len < WINDOW)
			break;
		mend_window(search, WINDOW - CUT_CHARACTER);
		search_window(search, WINDOW - SEARCH_LONGEST_MATCH, PCRE2_NOTEOL);
		memmove(window->at, window->at + WINDOW - kept, kept);
		window->len = kept;
		search->mended -= WINDOW - kept;
		search->start = LOOKBEHIND;
	}
}

void search_finish(struct search *search)
{
	mend_window(search, search->window.len);
	/* A stream that says nothing matches nothing, not even ^ or x*. */
	if (search->window.len > 0)
		search_window(search, SIZE_MAX, 0);
}

void findings_free(struct findings *findings)
{
	for (size_t check = 0; check < CHECK_COUNT; check++)
		buf_free(&findings->line[check]);
}
