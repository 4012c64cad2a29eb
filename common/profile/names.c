/* Tidy names follow FlameGraph's stackcollapse-perf.pl, but keep templates and lambdas whole. */
#include "common/profile/names.h"

#include "common/base/number.h"

#define ANONYMOUS_NAMESPACE "(anonymous namespace)"

static bool has(struct view text, char byte)
{
	return memchr(text.at, byte, text.len);
}

struct view file_name(struct view module)
{
	view_take_end(&module, " (deleted)");
	return view_last_field(module, '/');
}

bool is_kernel(struct view module)
{
	struct view file = file_name(module);

	if (view_starts_with(module, "["))
		return !view_is(module, "[unknown]");
	return view_starts_with(file, "vmlinux") || view_ends_with(file, ".ko") ||
	       view_find(file, ".ko.");
}

/* Code named by a perf map, or by the files of `perf inject --jit`. */
static bool is_jitted(struct view module)
{
	struct view file = file_name(module);

	return (view_starts_with(file, "perf-") && view_ends_with(file, ".map")) ||
	       (view_starts_with(file, "jitted-") && view_ends_with(file, ".so"));
}

static void add_mark(struct buf *stack, struct view module, const struct name_style *style)
{
	if (style->mark_kernel && is_kernel(module))
		buf_add_str(stack, "_[k]");
	else if (style->mark_jit && is_jitted(module))
		buf_add_str(stack, "_[j]");
}

/* A frame without a symbol becomes "[libc.so.6]", or "[libc.so.6 <7f3a10>]" with its address. */
static bool add_unnamed(struct buf *stack, struct view symbol, struct view module)
{
	uint64_t address;
	bool has_address = view_starts_with(symbol, "0x") && parse_hex(symbol, &address);

	if (module.len == 0 || !(has_address || view_is(symbol, "[unknown]")))
		return false;
	buf_add_char(stack, '[');
	buf_add(stack, view_is(module, "[unknown]") ? VIEW("unknown") : file_name(module));
	if (has_address)
		buf_printf(stack, " <%.*s>", VIEW_ARGS(view_after(symbol, 2)));
	buf_add_char(stack, ']');
	return true;
}

/* The place of the bracket that closes the one at `place`, or the symbol's length. */
static size_t closing_bracket(struct view symbol, size_t place)
{
	for (size_t depth = 0; place < symbol.len; place++) {
		depth += symbol.at[place] == '(';
		if (symbol.at[place] == ')' && --depth == 0)
			break;
	}
	return place;
}

/* Whether more of a name follows, as in "run(int) const::{lambda()#1}" and Go's "(*Client).Do". */
static bool name_goes_on(struct view before, struct view after)
{
	if (view_ends_with(before, "."))
		return view_starts_with(after, ".");
	if (view_ends_with(before, "modreq") || view_ends_with(before, "modopt") ||
	    view_ends_with(before, "decltype "))
		return true; /* a return type */
	if (view_ends_with(before, "operator") && view_starts_with(after, "("))
		after = view_after(after, closing_bracket(after, 0) + 1); /* its parameters */
	while (view_take(&after, " const") || view_take(&after, " volatile") ||
	       view_take(&after, " &") || view_take(&after, "&"))
		;
	return view_starts_with(after, "::");
}

/* Whether the brackets from `open` to `close` are part of a name, and not its parameters. */
static bool is_name_bracket(struct view symbol, size_t open, size_t close)
{
	return view_starts_with(view_after(symbol, open), ANONYMOUS_NAMESPACE) ||
	       name_goes_on(view_first(symbol, open), view_after(symbol, close + 1));
}

/* Where the signs of a C++ operator such as "operator<<" or "operator->" end. */
static size_t operator_end(struct view symbol, size_t place)
{
	if (view_ends_with(view_first(symbol, place), "operator"))
		while (place < symbol.len && has(VIEW("<>-="), symbol.at[place]))
			place++;
	return place;
}

/* Most names simply end at their first bracket, or have none. If so, this sets *len. */
static bool has_no_nesting(struct view symbol, size_t *len)
{
	if (has(symbol, '-')) /* first, so that each link of a long chain does not search it all */
		return false;

	const char *bracket = memchr(symbol.at, '(', symbol.len);
	struct view name = bracket ? view_between(symbol.at, bracket) : symbol;

	if (bracket && (has(name, '<') || has(name, '{') ||
			is_name_bracket(symbol, name.len, closing_bracket(symbol, name.len))))
		return false;
	*len = name.len;
	return true;
}

/* The place of the next byte that bears on nesting, from `place` on; or the symbol's length. */
static size_t next_sign(struct view symbol, size_t place)
{
	static const bool is_sign[256] = {
		['('] = true, ['<'] = true, ['>'] = true, ['{'] = true, ['}'] = true, ['-'] = true,
	};

	while (place < symbol.len && !is_sign[(unsigned char)symbol.at[place]])
		place++;
	return place;
}

/*
 * Removes the next function from a chain of inlined ones, "outer(int)->inner(int)", and returns
 * it without its parameters. Brackets and arrows inside <> or {} belong to the name.
 */
static struct view take_function(struct view *chain)
{
	struct view symbol = *chain;
	size_t first_bracket = symbol.len;
	size_t name_end = symbol.len;
	size_t depth = 0;
	size_t close = 0; /* of the last outermost bracket */

	*chain = VIEW("");
	if (has_no_nesting(symbol, &name_end))
		return view_first(symbol, name_end);
	for (size_t i = next_sign(symbol, 0); i < symbol.len; i = next_sign(symbol, i + 1)) {
		char byte = symbol.at[i];

		if (byte == '(' && i >= close) {
			close = closing_bracket(symbol, i);
			if (is_name_bracket(symbol, i, close))
				continue;
			first_bracket = MIN(first_bracket, i);
			if (depth == 0)
				name_end = MIN(name_end, i);
		} else if ((byte == '<' || byte == '>' || byte == '-') &&
			   operator_end(symbol, i) > i) {
			i = operator_end(symbol, i) - 1;
		} else if (byte == '-' && view_starts_with(view_after(symbol, i), "->")) {
			if (depth == 0) {
				*chain = view_after(symbol, i + 2);
				return view_first(symbol, MIN(name_end, i));
			}
			i++;
		} else if (byte == '<' || byte == '{') {
			depth++;
		} else if ((byte == '>' || byte == '}') && depth > 0) {
			depth--;
		}
	}
	return view_first(symbol, depth == 0 ? name_end : MIN(name_end, first_bracket));
}

static void add_function(struct buf *stack, struct view name, const struct name_style *style)
{
	if (style->is_java && has(name, '/'))
		view_take(&name, "L");
	if (!has(name, '"') && !has(name, '\'')) {
		buf_add(stack, name);
		return;
	}
	for (size_t i = 0; i < name.len; i++)
		if (name.at[i] != '"' && name.at[i] != '\'')
			buf_add_char(stack, name.at[i]);
}

/* Some profilers name what is no function in this way. */
static bool is_whole_in_brackets(struct view symbol)
{
	return view_starts_with(symbol, "(") &&
	       (view_is(symbol, V8_COLLECTION) || view_is_one_of(symbol, "(program) (idle)"));
}

void add_frame_name(struct buf *stack, struct view symbol, struct view module,
		    const struct name_style *style)
{
	if (add_unnamed(stack, symbol, module)) {
		symbol.len = 0;
	} else if (!style->tidy || is_whole_in_brackets(symbol)) {
		buf_add(stack, symbol.len > 0 ? symbol : VIEW("[unknown]"));
		symbol.len = 0;
	} else {
		struct view outermost = take_function(&symbol);

		if (outermost.len == 0) /* a process's name in brackets, not a function */
			return;
		add_function(stack, outermost, style);
	}
	add_mark(stack, module, style);
	buf_add_char(stack, ';');

	while (symbol.len > 0) {
		add_function(stack, take_function(&symbol), style);
		if (!view_ends_with(buf_view(stack), "_[i]"))
			buf_add_str(stack, "_[i]");
		buf_add_char(stack, ';');
	}
}

bool is_unnamed(struct view name)
{
	uint64_t address;

	return (view_starts_with(name, "[") && view_ends_with(name, "]") &&
		!view_find(name, "::")) ||
	       ((view_starts_with(name, "0x") || name.len >= 12) && parse_hex(name, &address));
}
