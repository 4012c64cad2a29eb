/* Many small allocations that never move and are freed together. An arena starts zeroed. */
#pragma once

#include "common/base/view.h"

struct arena {
	struct arena_block *newest;
	size_t used, size; /* of the newest block */
};

/* Zeroed, and aligned for any type. */
void *arena_allocate(struct arena *arena, size_t size);

/* Zeroed, and not aligned. */
char *arena_bytes(struct arena *arena, size_t size);

/* A copy with a terminator after its last byte. */
struct view arena_copy(struct arena *arena, struct view bytes);

void arena_free(struct arena *arena);
