#include "common/profile/perf_stack.h"

#include "common/profile/perf_word.h"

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
static inline void note_frame(struct perf_stack *stack, size_t start, struct view text)
{
	ARRAY_RESERVE(stack->frames, stack->frames.len + 1);

	struct kept_frame *frame = &stack->frames.at[stack->frames.len++];

	text = without_trailing_blanks(text);
	frame->is_inlined = drop_inlined_mark(&text);
	stack->inlined += frame->is_inlined;
	frame->start = (uint32_t)start;
	frame->len = (uint32_t)text.len;
	frame->source_len = 0;
	frame->has_source = false;
}

bool stack_add(struct perf_stack *stack, struct view frame)
{
	if (stack->frames.len >= MAX_FRAMES || stack->text.len + frame.len > MAX_STACK_TEXT)
		return false;
	note_frame(stack, stack->text.len, frame);
	buf_add(&stack->text, frame);
	return true;
}

void stack_read_frames(struct perf_stack *stack, struct input *in)
{
	const char *start = in->window.at;
	const char *end =
		start + MIN(in->window.len, MAX_STACK_TEXT - MIN(stack->text.len, MAX_STACK_TEXT));
	const char *at = start;
	size_t first = stack->frames.len;

	while (*at == '\t' && stack->frames.len < MAX_FRAMES) {
		const char *line_end = memchr(at, '\n', (size_t)(end - at));
		struct view frame = view_between(at + 1, line_end ? line_end : at + 1);

		if (!starts_with_wide_address(frame) || line_end[-1] == '\r')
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

bool stack_add_source(struct perf_stack *stack, struct view line, const struct frame_style *style)
{
	if (stack->frames.len == 0 || stack->frames.at[stack->frames.len - 1].has_source)
		return false;

	struct kept_frame *frame = &stack->frames.at[stack->frames.len - 1];

	line = view_trim(line);
	frame->has_source = true;
	if (drop_inlined_mark(&line) && !frame->is_inlined) {
		frame->is_inlined = true;
		stack->inlined++;
	}
	/* Without debug information the line is "module[address]", "??:0" or ":0". */
	if (style->source_lines && !view_ends_with(line, "]") && !view_ends_with(line, ":0")) {
		frame->source_len = (uint32_t)line.len;
		stack->text.len = frame->start + frame->len;
		buf_add(&stack->text, line);
	}
	return true;
}

static bool has_frame_without_module(const struct perf_stack *stack)
{
	FOR_EACH (kept, stack->frames) {
		struct view text = { stack->text.at + kept->start, kept->len };

		if (!kept->is_inlined && !view_ends_with(text, ")"))
			return true;
	}
	return false;
}

bool stack_expects_modules(const struct perf_stack *stack, uint8_t modules_are)
{
	if (stack->frames.len > 0)
		return !has_frame_without_module(stack);
	return modules_are == MODULES_SHOWN;
}

bool is_named_by_address(const struct frame_style *style, const struct perf_frame *frame)
{
	return frame->symbol.len == 0 || (style->addresses && view_is(frame->symbol, "[unknown]"));
}

/* Adds the name and a ';'. */
static void add_name(struct perf_stack *stack, const struct frame_style *style,
		     const struct perf_frame *frame, struct view source)
{
	struct view name = frame->symbol;

	if (style->after_address)
		buf_printf(&stack->names, "%.*s ",
			   VIEW_ARGS(without_leading_blanks(frame->address)));
	if (is_named_by_address(style, frame)) {
		name = without_leading_blanks(frame->address);
		if (is_address(name))
			buf_add_str(&stack->names, "0x");
	}
	buf_add(&stack->names, name);
	if (source.len > 0)
		buf_printf(&stack->names, ":%.*s", VIEW_ARGS(source));
	buf_add_char(&stack->names, ';');
}

static bool is_at_same_address(const struct perf_frame *a, const struct perf_frame *b)
{
	return view_equal(without_leading_blanks(a->address), without_leading_blanks(b->address));
}

static void join_frames(struct perf_stack *stack, const struct frame_style *style,
			uint8_t *modules_are)
{
	struct perf_frame pair[2]; /* a frame and its caller, by turns */

	for (size_t i = stack->frames.len; i-- > 0;) {
		const struct kept_frame *kept = &stack->frames.at[i];
		struct view text = { stack->text.at + kept->start, kept->len };
		struct perf_frame *frame = &pair[i % 2];
		const struct perf_frame *caller = &pair[(i + 1) % 2];

		frame_parse(text, *modules_are != MODULES_HIDDEN && !kept->is_inlined, frame);
		if (frame->has_certain_module)
			*modules_are = MODULES_SHOWN;
		if (kept->is_inlined && i + 1 < stack->frames.len &&
		    is_at_same_address(frame, caller))
			frame->module = caller->module;
		add_name(stack, style, frame,
			 (struct view){ text.at + text.len, kept->source_len });
		buf_add(&stack->modules, frame->module);
		buf_add_char(&stack->modules, ';');
	}
	if (stack->frames.len > 0) { /* no ';' follows the last */
		stack->names.len--;
		stack->modules.len--;
	}
}

void stack_join(struct perf_stack *stack, const struct frame_style *style, uint8_t *modules_are)
{
	stack->names.len = 0;
	stack->modules.len = 0;
	buf_replace(&stack->text, 0, ';', ':');
	if (has_frame_without_module(stack))
		*modules_are = MODULES_HIDDEN;
	join_frames(stack, style, modules_are);
	if (stack->modules.len + 1 == stack->frames.len) /* nothing but separators */
		stack->modules.len = 0;
}

size_t stack_clear(struct perf_stack *stack)
{
	size_t depth = stack->frames.len - stack->inlined;

	stack->frames.len = stack->text.len = stack->inlined = 0;
	return depth;
}

void stack_free(struct perf_stack *stack)
{
	free(stack->frames.at);
	buf_free(&stack->text);
	buf_free(&stack->names);
	buf_free(&stack->modules);
}
