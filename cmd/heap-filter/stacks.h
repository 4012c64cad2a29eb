/* Objects, counted by a stack: the path that holds them, or the methods that await them. */
#pragma once

#include "common/base/buf.h"
#include "common/base/intern.h"

struct stack {
	struct view text;
	uint64_t objects, bytes;
};

/* It starts zeroed. */
struct stacks {
	struct intern texts;
	ARRAY(struct stack) all; /* by the text's number */
};

void add_frame(struct buf *stack, struct view name);
void stacks_add(struct stacks *stacks, struct stack stack);

/* One without objects if there is none with that text. */
struct stack stacks_find(const struct stacks *stacks, struct view text);

/* The largest come first. They cannot be found afterwards. */
void stacks_sort(struct stacks *stacks);

void stacks_write(struct stacks stacks);
