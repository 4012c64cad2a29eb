/* Objects, counted by a stack: the path that holds them, or the methods that await them. */
#pragma once

#include "common/base/buf.h"
#include "common/base/intern.h"

struct stack {
	struct view text;
	uint64_t objects, bytes;
};

/* By text. */
typedef MAP(struct stack) stack_map;

void add_frame(struct buf *stack, struct view name);
void stacks_add(stack_map *stacks, struct stack stack);

/* One without objects if there is none with that text. */
struct stack stacks_find(const stack_map *stacks, struct view text);

/* The largest come first. They cannot be found afterwards. */
void stacks_sort(stack_map *stacks);

void stacks_write(stack_map stacks);
