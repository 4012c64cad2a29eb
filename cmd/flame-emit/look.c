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

/* Where the word starts that ends at `end`, or before the separators that end there. */
static size_t word_start(struct view text, size_t end)
{
	while (end > 0 && is_separator(text.at[end - 1]))
		end--;
	while (end > 0 && !is_separator(text.at[end - 1]))
		end--;
	return end;
}

/* The end of "[libm.so]" or "memcpy.isra.0" says nothing, so such a name stays whole. */
static struct view last_words(struct view text, size_t count)
{
	size_t start = word_start(text, text.len);

	if (start == text.len || isdigit((unsigned char)text.at[start]) ||
	    view_is_one_of(view_after(text, start), "so so] dll cold"))
		return text;
	while (--count > 0)
		start = word_start(text, start);
	return view_after(text, start);
}

struct labels labels_of(struct view name, struct buf *store)
{
	store->len = 0;
	add_bare_name(store, name);

	struct view bare = buf_view(store);

	return (struct labels){ { name, last_words(bare, 2), last_words(bare, 1) } };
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

void add_weight(struct buf *to, double weight)
{
	int128 whole = (int128)weight;

	add_readable(to,
		     (double)whole == weight ? number_of_integer(whole) : number_of_real(weight),
		     UNIT_NONE);
}
