/* The frames of one sample, gathered innermost first and joined root first. */
#pragma once

#include "common/io/input.h"
#include "common/profile/perf_frame.h"

enum { MAX_FRAMES = 100000, MAX_STACK_TEXT = 16 << 20 };

struct frame_style {
	bool addresses;     /* name an [unknown] frame by its address */
	bool source_lines;  /* add :FILE:LINE to a name */
	bool after_address; /* start each name with its address and a blank */
};

/* In recent samples. */
enum { MODULES_UNSEEN, MODULES_SHOWN, MODULES_HIDDEN };

/* It starts zeroed, copies what it is given, and ends with stack_free. */
struct perf_stack {
	ARRAY(struct kept_frame) frames;
	struct buf text;
	struct buf names, modules;
	size_t inlined; /* how many of the frames are */
};

/* Adds a frame's text, from its address on. False if that passes a limit. */
bool stack_add(struct perf_stack *stack, struct view frame);

/* Reads and adds the ordinary frame lines that come next, faster than stack_add. Any may be left.
 */
void stack_read_frames(struct perf_stack *stack, struct input *in);

/* Adds the line that `-F +srcline` prints under the last frame. False if one is not due. */
bool stack_add_source(struct perf_stack *stack, struct view line, const struct frame_style *style);

/* Whether the frames so far have ended in a module. */
bool stack_expects_modules(const struct perf_stack *stack, uint8_t modules_are);

/* Fills `names` and `modules`. */
void stack_join(struct perf_stack *stack, const struct frame_style *style, uint8_t *modules_are);

/* Empties the stack, and returns how many frames were recorded, which inlined ones were not. */
size_t stack_clear(struct perf_stack *stack);

bool is_named_by_address(const struct frame_style *style, const struct perf_frame *frame);

void stack_free(struct perf_stack *stack);
