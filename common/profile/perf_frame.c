/* The formats are those of sample__fprintf_sym, in tools/perf/util/evsel_fprintf.c. */
#include "common/profile/perf_frame.h"

#include "common/base/scan.h"
#include "common/profile/perf_extras.h"
#include "common/profile/perf_word.h"

enum { MAX_OFFSET_LENGTH = 19 };

/* The last such byte among the SCAN_WIDTH before `end`, or NULL. */
static inline const char *find_in_last_block(const char *end, char byte)
{
	uint32_t found = scan_for(end - SCAN_WIDTH, byte);

	return found ? end - 1 - __builtin_clz(found) : NULL;
}

/* The last such byte, or NULL. It is nearly always close to the end, where a call would not pay. */
static inline const char *find_last(struct view text, char byte)
{
	for (; text.len >= SCAN_WIDTH; text.len -= SCAN_WIDTH) {
		const char *found = find_in_last_block(text.at + text.len, byte);

		if (found)
			return found;
	}
	return memrchr(text.at, byte, text.len);
}

/* Where the "+0x1f" that ends the text starts, or else its end. */
static inline const char *find_offset(struct view text)
{
	const char *end = text.at + text.len;

	if (text.len == 0 || !is_hex_digit(end[-1]))
		return end;

	const char *plus = text.len < SCAN_WIDTH ? memrchr(text.at, '+', text.len)
						 : find_in_last_block(end, '+');

	if (plus && end - plus <= MAX_OFFSET_LENGTH &&
	    view_starts_with(view_between(plus, end), "+0x"))
		return plus;
	return end;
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
static inline __attribute__((always_inline)) const char *find_module(struct view text)
{
	if (!view_ends_with(text, ")"))
		return NULL;

	const char *open = find_last(text, '(');

	if (open && !is_path(open + 1))
		open = opening_bracket(text);
	return open && open > text.at && open[-1] == ' ' ? open : NULL;
}

static inline struct view symbol_between(const char *start, const char *end)
{
	return without_leading_blanks(view_between(start < end ? start : end, end));
}

/* Unlike starts_with_wide_address, this is not misled by "401000 something (module)". */
static inline bool has_wide_address(struct view text)
{
	if (text.len < SCAN_WIDTH || !starts_with_wide_address(text))
		return false;

	uint16_t blanks = (uint16_t)scan_for(text.at, ' ');

	return (blanks & (blanks + 1)) == 0; /* they all come first */
}

/* A module can have an offset too. To search the whole frame for it is faster, as that is longer.
 */
static inline struct view module_after(const char *open, struct view frame)
{
	const char *offset = find_offset(view_first(frame, frame.len - 1));

	return view_between(open + 1, offset > open ? offset : frame.at + frame.len - 1);
}

void frame_parse(struct view text, bool expect_module, struct perf_frame *frame)
{
	const char *open = find_module(text);
	struct view address =
		has_wide_address(text) ? view_first(text, ADDRESS_WIDTH) : first_word(text).text;
	const char *start = address.at + address.len;

	frame->address = address;
	if (open && open > start) {
		struct view located = without_trailing_blanks(view_between(text.at, open - 1));
		const char *offset = find_offset(located);

		frame->has_certain_module = is_path(open + 1) || offset < located.at + located.len;
		if (frame->has_certain_module || expect_module) {
			frame->symbol = symbol_between(start, offset);
			frame->module = module_after(open, text);
			return;
		}
	}
	frame->symbol = symbol_between(start, find_offset(text));
	frame->module = VIEW("");
	frame->has_certain_module = false;
}

static inline uint32_t scan_for_care(const char *block)
{
	return scan_for(block, '=') | scan_for(block, ';') | scan_for(block, '\\') |
	       scan_for(block, '\t') | scan_for(block, '\r');
}

/* Whether a text of SCAN_WIDTH or more may hold "=> target", or a byte to replace or escape. */
static bool needs_care(struct view text)
{
	uint32_t found = scan_for_care(text.at + text.len - SCAN_WIDTH);

	for (size_t i = 0; i + SCAN_WIDTH < text.len; i += SCAN_WIDTH)
		found |= scan_for_care(text.at + i);
	return found;
}

bool parse_plain_frame(struct view rest, struct perf_frame *frame)
{
	if (!view_take(&rest, "  ") || !has_wide_address(rest) || needs_care(rest))
		return false;
	frame_parse(rest, false, frame);
	return frame->has_certain_module && is_path(frame->module.at);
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

/* Most often nothing stands before the frame, and neither a trailer nor "=> target" after it. */
static bool is_only_frame(struct view rest)
{
	return view_take(&rest, "  ") && starts_with_wide_address(rest) && ends_in_path(rest) &&
	       !memchr(rest.at, '=', rest.len);
}

struct view split_rest(struct view rest, struct view *frame)
{
	rest = without_trailing_blanks(rest);
	if (!frame)
		return trace_text(rest);

	if (is_only_frame(rest)) {
		*frame = view_after(rest, 2);
		return VIEW("");
	}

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
