#include "cmd/perf-script-normalize/stack.h"

#include "cmd/perf-script-normalize/frame.h"
#include "cmd/perf-script-normalize/word.h"

/* In the stack's text, a frame is followed by its source line. */
struct kept_frame {
	size_t start, len, source_len;
	bool has_source;
	bool is_inlined;
};

/* perf prints this mark instead of the module, or after the source line if there is one. */
static bool drop_inlined_mark(struct view *text)
{
	if (!view_ends_with(*text, " (inlined)"))
		return false;
	text->len -= strlen(" (inlined)");
	return true;
}

bool stack_add(struct stack *stack, struct view frame)
{
	if (stack->frames.len == MAX_FRAMES || stack->text.len + frame.len > MAX_STACK_TEXT)
		return false;
	frame = without_trailing_blanks(frame);

	bool is_inlined = drop_inlined_mark(&frame);

	ARRAY_PUSH(stack->frames, (struct kept_frame){ .start = stack->text.len,
						       .len = frame.len,
						       .is_inlined = is_inlined });
	buf_add(&stack->text, frame);
	return true;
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
		frame->source_len = line.len;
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

static void add_name(struct stack *stack, const struct frame *frame, struct view source)
{
	if (frame->symbol.len == 0 ||
	    (stack->style.addresses && view_is(frame->symbol, "[unknown]"))) {
		struct view address = without_leading_blanks(frame->address);

		if (is_address(address))
			buf_add_str(&stack->names, "0x");
		buf_add(&stack->names, address);
	} else {
		buf_add(&stack->names, frame->symbol);
	}
	if (source.len > 0) {
		buf_add_char(&stack->names, ':');
		buf_add(&stack->names, source);
	}
}

static void join_frames(struct stack *stack)
{
	struct frame caller = { 0 };

	for (size_t i = stack->frames.len; i-- > 0;) {
		const struct kept_frame *kept = &stack->frames.at[i];
		struct view text = { stack->text.at + kept->start, kept->len };
		struct frame frame = frame_parse(text, stack->modules_are != MODULES_HIDDEN &&
							       !kept->is_inlined);

		if (frame.has_certain_module)
			stack->modules_are = MODULES_SHOWN;
		if (kept->is_inlined && view_equal(frame.address, caller.address))
			frame.module = caller.module;
		add_name(stack, &frame, (struct view){ text.at + text.len, kept->source_len });
		buf_add(&stack->modules, frame.module);
		if (i > 0) {
			buf_add_char(&stack->names, ';');
			buf_add_char(&stack->modules, ';');
		}
		caller = frame;
	}
}

void stack_put(struct stack *stack, struct tsv_writer *out)
{
	stack->names.len = 0;
	stack->modules.len = 0;
	if (stack->text.len > 0) {
		replace_semicolons(&stack->text);
		if (has_frame_without_module(stack))
			stack->modules_are = MODULES_HIDDEN;
		join_frames(stack);
	}
	if (stack->modules.len + 1 == stack->frames.len) /* nothing but separators */
		stack->modules.len = 0;
	tsv_put(out, buf_view(&stack->names));
	tsv_put(out, buf_view(&stack->modules));
	stack->frames.len = 0;
	stack->text.len = 0;
}

void stack_free(struct stack *stack)
{
	free(stack->frames.at);
	buf_free(&stack->text);
	buf_free(&stack->names);
	buf_free(&stack->modules);
}
