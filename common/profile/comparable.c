/* Gives a function one name in every run and build. stack-diff(1) lists what is taken off. */
#include "common/dotnet/spelling.h"
#include "common/profile/names.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"

static size_t span_of(struct view text, const char *bytes)
{
	size_t len = 0;

	while (len < text.len && text.at[len] && strchr(bytes, text.at[len]))
		len++;
	return len;
}

/* Removes the separator and the number that end the text, if they do. */
static bool drop_number(struct view *text, const char *separator)
{
	struct view rest = *text;

	while (rest.len > 0 && span_of(view_after(rest, rest.len - 1), DIGITS))
		rest.len--;
	if (rest.len == text->len || !view_ends_with(rest, separator))
		return false;
	text->len = rest.len - strlen(separator);
	return true;
}

struct view source_file(struct view source)
{
	drop_number(&source, ":");
	return source;
}

/* Gives the frame what follows `at` and its separator as its source, and the rest as its name. */
static void split_source(struct frame_cells *frame, struct view text, const char *at,
			 size_t separator)
{
	frame->name = view_between(text.at, at);
	if (frame->source.len == 0)
		frame->source = view_after(text, frame->name.len + separator);
}

/* From V8's perf map: "JS:*name /path/file.js:1:18", where the sign is the tier. */
static bool split_v8(struct frame_cells *frame, struct view text)
{
	const char *colon = memchr(text.at, ':', text.len), *path;
	struct view kind = view_between(text.at, colon ? colon : text.at);

	text = view_after(text, kind.len + 1);
	if (!view_is_one_of(kind, "JS LazyCompile Function InterpretedFunction Script Eval") ||
	    view_starts_with(text, ":"))
		return false;
	frame->name = text = view_after(text, span_of(text, "*~^+'"));
	if (drop_number(&text, ":") &&
	    ((path = view_find(text, " /")) || (path = memrchr(text.at, ' ', text.len))))
		split_source(frame, text, path, 1);
	view_take(&frame->source, "file://");
	return true;
}

/* The colon in "name:file.c:12", as opposed to those of "a::b". */
static const char *source_colon(struct view text)
{
	if (!drop_number(&text, ":"))
		return NULL;

	const char *colon = memrchr(text.at, ':', text.len);

	return colon && colon > text.at && colon[-1] != ':' &&
			       view_find(view_between(colon, text.at + text.len), ".")
		       ? colon
		       : NULL;
}

static void split_name(struct frame_cells *frame)
{
	struct view text = frame->name;
	const char *at;

	if (view_take(&text, "py::")) { /* "py::name:/path/file.py", from Python's perf map */
		if ((at = view_find(text, ":")))
			split_source(frame, text, at, 1);
	} else if (split_v8(frame, text)) {
		return;
	} else if (view_ends_with(text, ")") && (at = view_find(text, " ("))) {
		struct view file = { text.at, text.len - 1 }; /* "name (file.py:12)", from py-spy */

		if ((drop_number(&file, ":") || view_ends_with(file, ".py")) &&
		    file.at + file.len > at + 2)
			split_source(frame, view_first(text, text.len - 1), at, 2);
	} else if ((at = source_colon(text))) {
		split_source(frame, text, at, 1);
	}
}

static bool drop_end(struct view *name, const char *end)
{
	bool has_end = view_ends_with(*name, end) && name->len > strlen(end);

	name->len -= has_end ? strlen(end) : 0;
	return has_end;
}

/* Takes off a mark of a tier, of a copy that the compiler made, or of a version. */
static bool drop_mark(struct view *name)
{
	static const char *const marks[] = { "_[j]",  "_[i]",  "_[0]",        "_[1]",
					     ".cold", ".abi0", ".localalias", " (inlined)" };
	static const char *const numbered[] = { ".part.",     ".isra.", ".constprop.", ".cold.",
						".lto_priv.", ".llvm.", ".__uniq." };
	enum { RUST_HASH = 19 };
	struct view hash = view_after(*name, name->len - RUST_HASH);
	const char *at;

	for (size_t i = 0; i < LENGTH_OF(marks); i++)
		if (drop_end(name, marks[i]))
			return true;
	for (size_t i = 0; i < LENGTH_OF(numbered); i++)
		if (drop_number(name, numbered[i]))
			return true;
	if (view_take(&hash, "::h") && span_of(hash, HEX_DIGITS) == RUST_HASH - 3)
		at = hash.at - 3;
	else if (view_ends_with(*name, "]") && (at = view_find(*name, ")[")) &&
		 !view_find(view_between(at + 2, name->at + name->len), ")"))
		at++; /* .NET's tier */
	else if (!(at = view_find(*name, " [clone ")) && !(at = view_find(*name, "@@")))
		return false;
	name->len = (size_t)(at - name->at);
	return true;
}

/* The JVM names a class that it makes by a count and an address: App$$Lambda$14/0x0000000800c03000.
 */
static size_t jvm_address_length(struct view before, struct view rest)
{
	enum { LEAST_DIGITS = 8 };
	struct view digits = view_after(rest, 1);
	size_t len;

	if (view_ends_with(before, "$$Lambda") && span_of(rest, "$/") > 0 &&
	    !view_starts_with(digits, "0x") && (len = span_of(digits, DIGITS)) > 0)
		return 1 + len;
	if (span_of(rest, "/+.") == 0 || !view_take(&digits, "0x") ||
	    (len = span_of(digits, HEX_DIGITS)) < LEAST_DIGITS)
		return 0;
	digits = view_after(digits, len);
	if (span_of(digits, "./") == 1 && (len = span_of(view_after(digits, 1), DIGITS)) > 0)
		digits = view_after(digits, 1 + len);
	return rest.len - digits.len;
}

/* addr2line and callgrind give the return type of a C++ function template, and perf does not. */
static struct view without_return_type(struct view name)
{
	size_t start = 0, angles = 0, rounds = 0;

	if (!view_ends_with(name, ">") && !view_ends_with(name, "::operator"))
		return name;
	for (size_t i = 0; i + 1 < name.len; i++) {
		char byte = name.at[i];

		rounds += byte == '(';
		rounds -= byte == ')' && rounds > 0;
		angles += byte == '<' && rounds == 0;
		angles -= byte == '>' && rounds == 0 && angles > 0;
		if (rounds + angles > 0)
			continue;
		if (view_starts_with(view_after(name, i), "operator"))
			break;
		if (byte == ' ' && name.at[i + 1] != '<')
			start = i + 1;
	}
	return view_after(name, start);
}

/*
 * Compilers number lambdas and local functions by a place in the class, which new code shifts. It
 * is the 3 in C#'s <Run>b__3_0, <>c__DisplayClass3_0 and <Run>g__Step|3_0, and in Java's
 * lambda$run$3.
 */
static size_t ordinal_length(struct view before, struct view rest)
{
	if (view_ends_with(before, ">b__") || view_ends_with(before, "<>c__DisplayClass") ||
	    view_ends_with(before, "|")) {
		size_t digits = span_of(rest, DIGITS);

		return digits > 0 && span_of(view_after(rest, digits), "_") == 1 ? digits + 1 : 0;
	}
	if (view_take(&rest, "$") && span_of(rest, DIGITS) == rest.len && rest.len > 0 &&
	    view_find(before, "lambda$"))
		return 1 + rest.len;
	return 0;
}

static void add_lasting_part(struct buf *stack, struct view name)
{
	size_t start = stack->len;
	bool is_made = view_find(name, "$") || view_find(name, ">b__") || view_find(name, ">g__");

	while (drop_mark(&name))
		;
	name = without_return_type(name);
	while (is_made && name.len > 0) {
		struct view before = view_after(buf_view(stack), start);
		size_t len = jvm_address_length(before, name) + ordinal_length(before, name);

		if (len == 0)
			buf_add_char(stack, name.at[0]);
		name = view_after(name, MAX(len, 1));
	}
	buf_add(stack, name);
	buf_add_char(stack, ';');
}

void add_comparable_name(struct buf *stack, struct frame_cells *frame,
			 const struct name_style *style)
{
	struct buf names = { 0 }, written = { 0 };

	split_name(frame);
	if (frame->name.len == 0 && frame->source.len > 0)
		buf_printf(&names, "<anonymous> %.*s;",
			   VIEW_ARGS(file_name(source_file(frame->source))));
	else
		add_frame_name(&names, frame->name, frame->module, style);
	for (struct view rest = buf_view(&names), name;
	     rest.len > 0 && view_split(&rest, ';', &name);) {
		written.len = 0;
		add_source_name(&written, name);
		add_lasting_part(stack, buf_view(&written));
	}
	buf_free(&names);
	buf_free(&written);
}
