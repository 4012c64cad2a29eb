#include "cmd/perf-script-normalize/stack.h"

#include "cmd/perf-script-normalize/frame.h"
#include "cmd/perf-script-normalize/padded.h"
#include "cmd/perf-script-normalize/word.h"

/* In the stack's text, a frame is followed by its source line. */
struct kept_frame {
	uint32_t start, len, source_len;
	bool has_source;
	bool is_inlined;
};

/* perf prints this mark instead of the module, or after the source line if there is one. */
static inline bool drop_inlined_mark(struct view *text)
{
	if (!view_ends_with(*text, " (inlined)"))
		return false;
	text->len -= strlen(" (inlined)");
	return true;
}

/* Notes a frame whose text will be at `start`. */
static inline void note_frame(struct stack *stack, size_t start, struct view text)
{
	ARRAY_RESERVE(stack->frames, stack->frames.len + 1);

	struct kept_frame *frame = &stack->frames.at[stack->frames.len++];

	text = without_trailing_blanks(text);
	frame->is_inlined = drop_inlined_mark(&text);
	frame->start = (uint32_t)start;
	frame->len = (uint32_t)text.len;
	frame->source_len = 0;
	frame->has_source = false;
}

bool stack_add(struct stack *stack, struct view frame)
{
	if (stack->frames.len >= MAX_FRAMES || stack->text.len + frame.len > MAX_STACK_TEXT)
		return false;
	note_frame(stack, stack->text.len, frame);
	buf_add(&stack->text, frame);
	return true;
}

void stack_read_frames(struct stack *stack, struct input *in)
{
	const char *start = in->window.at;
	const char *end =
		start + MIN(in->window.len, MAX_STACK_TEXT - MIN(stack->text.len, MAX_STACK_TEXT));
	const char *at = start;
	size_t first = stack->frames.len;

	while (*at == '\t' && stack->frames.len < MAX_FRAMES) {
		const char *line_end = rawmemchr(at, '\n'); /* the window's padding stops it */
		struct view frame = view_between(at + 1, line_end);

		if (line_end >= end || !starts_with_wide_address(frame) || line_end[-1] == '\r')
			break;
		note_frame(stack, stack->text.len + (size_t)(frame.at - start), frame);
		at = line_end + 1;
	}
	buf_add(&stack->text, view_between(start, at));
	for (size_t i = first; i < stack->frames.len; i++)
		stack->text.at[stack->frames.at[i].start - 1] =
			' '; /* a tab would need an escape */
	input_skip(in, (size_t)(at - start));
	in->line += stack->frames.len - first;
}

bool stack_add_source(struct stack *stack, struct view line)
{
	if (stack->frames.len == 0 || stack->frames.at[stack->frames.len - 1].has_source)
		return false;

	struct kept_frame *frame = &stack->frames.at[stack->frames.len - 1];

	line = view_trim(line);
	frame->has_source = true;
	frame->is_inlined |= drop_inlined_mark(&line);
	/* Without debug information the line is "module[address]", "??:0" or ":0". */
	if (stack->style.source_lines && !view_ends_with(line, "]") &&
	    !view_ends_with(line, ":0")) {
		frame->source_len = (uint32_t)line.len;
		stack->text.len = frame->start + frame->len;
		buf_add(&stack->text, line);
	}
	return true;
}

static void replace_semicolons(struct buf *text)
{
	const char *end = text->at + text->len;

	for (char *at = text->at; (at = memchr(at, ';', (size_t)(end - at)));)
		*at++ = ':';
}

static bool has_frame_without_module(const struct stack *stack)
{
	for (size_t i = 0; i < stack->frames.len; i++) {
		const struct kept_frame *kept = &stack->frames.at[i];
		struct view text = { stack->text.at + kept->start, kept->len };

		if (!kept->is_inlined && !view_ends_with(text, ")"))
			return true;
	}
	return false;
}

bool stack_expects_modules(const struct stack *stack)
{
	if (stack->frames.len > 0)
		return !has_frame_without_module(stack);
	return stack->modules_are == MODULES_SHOWN;
}

static bool is_named_by_address(const struct stack *stack, const struct frame *frame)
{
	return frame->symbol.len == 0 ||
	       (stack->style.addresses && view_is(frame->symbol, "[unknown]"));
}

/* Adds the name and a ';'. */
static void add_name(struct stack *stack, const struct frame *frame, struct view source)
{
	struct view name = frame->symbol;

	if (is_named_by_address(stack, frame)) {
		name = without_leading_blanks(frame->address);
		if (is_address(name))
			buf_add_str(&stack->names, "0x");
	}
	add_padded(&stack->names, name, source.len > 0 ? ':' : ';');
	if (source.len > 0)
		add_padded(&stack->names, source, ';');
}

static bool is_at_same_address(const struct frame *a, const struct frame *b)
{
	return view_equal(without_leading_blanks(a->address), without_leading_blanks(b->address));
}

static void join_frames(struct stack *stack)
{
	struct frame pair[2]; /* a frame and its caller, by turns */

	for (size_t i = stack->frames.len; i-- > 0;) {
		const struct kept_frame *kept = &stack->frames.at[i];
		struct view text = { stack->text.at + kept->start, kept->len };
		struct frame *frame = &pair[i % 2];
		const struct frame *caller = &pair[(i + 1) % 2];

		frame_parse(text, stack->modules_are != MODULES_HIDDEN && !kept->is_inlined, frame);
		if (frame->has_certain_module)
			stack->modules_are = MODULES_SHOWN;
		if (kept->is_inlined && i + 1 < stack->frames.len &&
		    is_at_same_address(frame, caller))
			frame->module = caller->module;
		add_name(stack, frame, (struct view){ text.at + text.len, kept->source_len });
		add_padded(&stack->modules, frame->module, ';');
	}
	if (stack->frames.len > 0) { /* no ';' follows the last */
		stack->names.len--;
		stack->modules.len--;
	}
}

void stack_put(struct stack *stack, struct tsv_writer *out)
{
	stack->names.len = 0;
	stack->modules.len = 0;
	buf_room(&stack->text, PADDING);
	replace_semicolons(&stack->text);
	if (has_frame_without_module(stack))
		stack->modules_are = MODULES_HIDDEN;
	join_frames(stack);
	if (stack->modules.len + 1 == stack->frames.len) /* nothing but separators */
		stack->modules.len = 0;

	if (needs_escapes(buf_view(&stack->text))) {
		tsv_put(out, buf_view(&stack->names));
		tsv_put(out, buf_view(&stack->modules));
	} else {
		tsv_put_raw(out, buf_view(&stack->names), 1);
		tsv_put_raw(out, buf_view(&stack->modules), 1);
	}
	stack->frames.len = 0;
	stack->text.len = 0;
}

bool stack_put_plain_frame(struct stack *stack, struct buf *rest, struct tsv_writer *out)
{
	struct frame frame;

	buf_room(rest, PADDING);
	if (rest->len > MAX_STACK_TEXT || !parse_plain_frame(buf_view(rest), &frame) ||
	    is_named_by_address(stack, &frame))
		return false;

	const struct view cells[] = { frame.symbol, frame.module, VIEW("") };

	put_padded(out, cells, LENGTH_OF(cells));
	stack->modules_are = MODULES_SHOWN;
	return true;
}

void stack_free(struct stack *stack)
{
	free(stack->frames.at);
	buf_free(&stack->text);
	buf_free(&stack->names);
	buf_free(&stack->modules);
}
