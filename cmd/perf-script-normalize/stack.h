/* The frames of one sample, gathered innermost first and written root first. */
#pragma once

#include "common/io/input.h"
#include "common/pipe/tsv_writer.h"

enum { MAX_FRAMES = 100000, MAX_STACK_TEXT = 16 << 20 };

struct frame_style {
	bool addresses;    /* name an [unknown] frame by its address */
	bool source_lines; /* add :FILE:LINE to a name */
};

/* It starts zeroed but for `style`, copies what it is given, and ends with stack_free. */
struct stack {
	struct frame_style style;
	ARRAY(struct kept_frame) frames;
	struct buf text;
	struct buf names, modules;
	enum { MODULES_UNSEEN, MODULES_SHOWN, MODULES_HIDDEN } modules_are; /* in recent samples */
};

/* Adds a frame's text, from its address on. False if that passes a limit. */
bool stack_add(struct stack *stack, struct view frame);

/* Reads and adds the ordinary frame lines that come next, faster than stack_add. Any may be left.
 */
void stack_read_frames(struct stack *stack, struct input *in);

/* Adds the line that `-F +srcline` prints under the last frame. False if one is not due. */
bool stack_add_source(struct stack *stack, struct view line);

/* Whether the frames so far have ended in a module. */
bool stack_expects_modules(const struct stack *stack);

/* Puts the cells `stack` and `modules`, and empties the stack. */
void stack_put(struct stack *stack, struct tsv_writer *out);

/*
 * The quick way for most samples of one line, which leave the stack empty. If a heading's `rest`
 * is a frame that needs no care, puts `stack`, `modules` and an empty `detail`, and returns true.
 */
bool stack_put_plain_frame(struct stack *stack, struct buf *rest, struct tsv_writer *out);

void stack_free(struct stack *stack);
