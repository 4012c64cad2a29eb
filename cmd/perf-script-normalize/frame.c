/* The formats are those of sample__fprintf_sym, in tools/perf/util/evsel_fprintf.c. */
#include "cmd/perf-script-normalize/frame.h"

#include "cmd/perf-script-normalize/word.h"

static struct view without_offset(struct view text)
{
	size_t len = text.len;

	while (len > 0 && is_hex_digit(text.at[len - 1]))
		len--;
	if (len < text.len && len >= 3 && memcmp(text.at + len - 3, "+0x", 3) == 0)
		text.len = len - 3;
	return text;
}

static bool is_path(const char *module)
{
	return module[0] == '/' || module[0] == '[' || module[0] == '.';
}

/* The bracket that pairs with the text's last byte, or NULL. */
static const char *opening_bracket(struct view text)
{
	size_t depth = 0;

	for (size_t i = text.len; i-- > 0;) {
		depth += text.at[i] == ')';
		if (text.at[i] == '(' && --depth == 0)
			return text.at + i;
	}
	return NULL;
}

/* The bracket before the module that ends the text, or NULL. A path can hold brackets too. */
static const char *find_module(struct view text)
{
	if (!view_ends_with(text, ")"))
		return NULL;

	const char *open = memrchr(text.at, '(', text.len);

	if (open && !is_path(open + 1))
		open = opening_bracket(text);
	return open && open > text.at && open[-1] == ' ' ? open : NULL;
}

struct frame frame_parse(struct view text, bool expect_module)
{
	struct frame frame = { .address = view_first(text, ADDRESS_WIDTH) };
	const char *open = find_module(text);

	if (text.len > ADDRESS_WIDTH && text.at[ADDRESS_WIDTH] == ' ' &&
	    is_hex_digit(text.at[ADDRESS_WIDTH - 1]) && (text.at[0] == ' ' || text.at[0] == 'f') &&
	    is_hex_digit(text.at[ADDRESS_WIDTH - 2]))
		text = view_after(text, ADDRESS_WIDTH);
	else
		frame.address = take_word(&text).text;

	if (open > text.at) {
		struct view located = without_trailing_blanks(view_between(text.at, open));
		struct view symbol = without_offset(located);

		frame.has_certain_module = is_path(open + 1) || symbol.len < located.len;
		if (frame.has_certain_module || expect_module) {
			frame.symbol = without_leading_blanks(symbol);
			frame.module =
				without_offset(view_between(open + 1, text.at + text.len - 1));
			return frame;
		}
	}
	frame.symbol = without_leading_blanks(without_offset(text));
	return frame;
}

static bool is_page_size(struct view word)
{
	if (word.len < 2 || !strchr("BKMG", word.at[word.len - 1]))
		return view_is(word, "N/A");
	for (size_t i = 0; i + 1 < word.len; i++)
		if (!is_digit(word.at[i]))
			return false;
	return true;
}

/* FROM/TO/predicted/transaction/abort/cycles */
static bool is_branch(struct view word)
{
	return view_find(word, "/-/-/") || view_find(word, "/X/-/") || view_find(word, "/X/A/");
}

bool is_trailer(struct view text)
{
	struct word word = first_word(text);

	return view_starts_with(word.text, "ABI:") || view_is(word.text, "insn:") ||
	       view_is(word.text, "ilen:") || view_is(word.text, "IPC:") ||
	       view_is(word.text, "=>") || is_page_size(word.text) || is_branch(word.text) ||
	       is_wide_address(word);
}

static bool ends_in_path(struct view text)
{
	const char *open = find_module(text);

	return open && is_path(open + 1);
}

static struct view without_trailers(struct view frame)
{
	struct view rest = frame;

	if (ends_in_path(frame))
		return frame;
	take_word(&rest);
	while (rest.len > 0 && !is_trailer(rest))
		take_word(&rest);
	return view_between(frame.at, rest.at);
}

/* A tracepoint's text can hold a 16-digit pointer, but what follows that is unlike a symbol. */
static bool can_follow_text(struct view frame)
{
	if (ends_in_path(frame))
		return true;
	take_word(&frame);

	struct view symbol = take_word(&frame).text;

	return frame.len == 0 && !memchr(symbol.at, '=', symbol.len);
}

/*
 * The sample's own address is "%16lx" after a blank of its own. Data addresses and weights come
 * before it, without that blank but perhaps with symbols. A physical address or the target of a
 * branch can come after it.
 */
static struct view find_frame(struct view rest)
{
	struct view found = { rest.at + rest.len, 0 };
	bool has_symbol = false;

	for (struct view after = rest; after.len > 0;) {
		bool is_first = after.at == rest.at;
		struct word word = take_word(&after);

		if (found.len > 0 && view_is(word.text, "=>"))
			return view_between(found.at, word.text.at - 1);
		if (word.width <= ADDRESS_WIDTH + (size_t)is_first || !is_address(word.text)) {
			has_symbol = found.len > 0;
			continue;
		}
		if (!has_symbol || (after.len > 0 && !is_trailer(after)))
			found = view_between(after.at - ADDRESS_WIDTH, rest.at + rest.len);
	}
	return found;
}

/* Without the data address, weight and the like, which are padded to an address's width. */
static struct view trace_text(struct view text)
{
	for (struct view after = text; after.len > 0;) {
		const char *start = after.at;
		struct word word = take_word(&after);

		if (is_wide_address(word) && (start == text.at || word.text.len < ADDRESS_WIDTH))
			return view_trim(view_between(text.at, start));
	}
	return view_trim(text);
}

struct view split_rest(struct view rest, struct view *frame)
{
	rest = without_trailing_blanks(rest);
	if (!frame)
		return trace_text(rest);

	struct view found = find_frame(rest);
	struct word first = first_word(rest);

	/* Text that has lost its padding, as on a web page. */
	if (found.len == 0 && first.width < ADDRESS_WIDTH && is_address(first.text) &&
	    ends_in_path(rest))
		found = rest;

	struct view text = trace_text(view_between(rest.at, found.at));

	*frame = without_trailers(found);
	if (text.len == 0 || can_follow_text(*frame))
		return text;
	frame->len = 0;
	return trace_text(rest);
}
