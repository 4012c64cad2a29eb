#include "cmd/flame-emit/look.h"

#include <ctype.h>
#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "common/base/text.h"
#include "common/stream/units.h"

const double change_steps[CHANGE_STEPS] = { 0.25, 1, 3, 10 };

const char *tone_of_change(double points)
{
	static const char *const more[] = { "even", "more1", "more2", "more3", "more4" };
	static const char *const less[] = { "even", "less1", "less2", "less3", "less4" };
	size_t step = 0;

	while (step < CHANGE_STEPS && fabs(points) >= change_steps[step])
		step++;
	return points > 0 ? more[step] : less[step];
}

static const char *tone_of_name(struct view name)
{
	static const char *const warm[] = { "warm1", "warm2", "warm3", "warm4",
					    "warm5", "warm6", "warm7", "warm8" };

	/* The suffixes of FlameGraph's stack collapsers. */
	if (view_ends_with(name, "_[k]"))
		return "kernel";
	if (view_ends_with(name, "_[j]"))
		return "jitted";
	if (view_ends_with(name, "_[i]"))
		return "inlined";
	if (view_is(name, "[unknown]") || view_starts_with(name, "0x"))
		return "even";
	return warm[XXH32(name.at, name.len, 0) % LENGTH_OF(warm)];
}

const char *tone_of_frame(const struct graph *graph, const struct frame *frame)
{
	if (graph_has_base(graph))
		return tone_of_change(frame_percent(graph, frame, CANDIDATE) -
				      frame_percent(graph, frame, BASE));
	return frame->depth == 0 ? "even" : tone_of_name(frame_name(graph, frame));
}

/* Adds a name without its parameters and type arguments, which directly follow a word. */
static void add_bare_name(struct buf *to, struct view name)
{
	size_t nesting = 0;
	bool after_word = false;

	for (size_t i = 0; i < name.len; i++) {
		char byte = name.at[i];

		if (nesting == 0 && after_word && byte == '(')
			return;
		if ((nesting > 0 || after_word) && (byte == '<' || byte == '[')) {
			nesting++;
		} else if (nesting > 0) {
			nesting -= byte == '>' || byte == ']';
		} else {
			buf_add_char(to, byte);
			after_word = isalnum((unsigned char)byte);
		}
	}
}

static bool is_separator(char byte)
{
	return byte == '.' || byte == ':' || byte == '/' || byte == '!' || byte == ' ';
}

/* Where the last `count` words start. */
static size_t words_start(struct view text, size_t count)
{
	size_t start = text.len;

	for (; count > 0 && start > 0; count--) {
		while (start > 0 && is_separator(text.at[start - 1]))
			start--;
		while (start > 0 && !is_separator(text.at[start - 1]))
			start--;
	}
	return start;
}

static struct view last_words(struct view text, size_t count)
{
	return view_after(text, words_start(text, count));
}

/* Without the module or remark in "Parse [Shop.dll]" and "parse (inlined)". */
static struct view without_remark(struct view name)
{
	const char *start = NULL;

	if (view_ends_with(name, "]") || view_ends_with(name, ")"))
		start = memrchr(name.at, name.at[name.len - 1] == ']' ? '[' : '(', name.len);
	return start && start > name.at + 1 && start[-1] == ' ' ? view_between(name.at, start - 1)
								: name;
}

/* The "Handle" of "P+<Handle>d__1::MoveNext", as C# compiles an async method or an iterator. */
static struct view async_method(struct view name)
{
	struct view type = view_first(name, words_start(name, 1));
	const char *end = view_find(type, ">d__");
	const char *start = end ? memrchr(type.at, '<', (size_t)(end - type.at)) : NULL;

	return start && view_is(last_words(name, 1), "MoveNext") ? view_between(start + 1, end)
								 : VIEW("");
}

/* The end of "Shop.Orders.dll", "[libm.so]", "List..ctor" or "memcpy.isra.0" says nothing by
 * itself. */
static size_t fewest_words(struct view name)
{
	struct view last = last_words(name, 1);

	if (view_is_one_of(last, "dll exe ctor cctor"))
		return 2;
	if (last.len == 0 || isdigit((unsigned char)last.at[0]) ||
	    (view_starts_with(name, "[") && view_ends_with(name, "]")) ||
	    view_is_one_of(last, "so cold"))
		return name.len;
	return 1;
}

struct labels labels_of(struct view name, struct buf *store)
{
	store->len = 0;
	add_bare_name(store, name);

	struct view bare = without_remark(buf_view(store)), method = async_method(bare);

	if (view_ends_with(bare, ".dll]") && view_take(&bare, "["))
		bare.len--;

	size_t fewest = fewest_words(bare);

	return (struct labels){ { name, last_words(bare, fewest + 1),
				  method.len > 0 ? method : last_words(bare, fewest) } };
}

struct view fitting(struct view text, double width)
{
	struct view rest = text;

	while (rest.len > 0) {
		size_t taken = text.len - rest.len;

		width -= utf8_take(&rest) >= 0x2E80 ? 2 * LETTER : LETTER;
		if (width < 0)
			return view_first(text, taken);
	}
	return text;
}

struct view what_is_counted(const struct graph *graph)
{
	const struct profile *profile = graph->profile;

	return profile_unit(profile) == UNIT_NONE ? profile->runs.at[CANDIDATE].event : VIEW("");
}
