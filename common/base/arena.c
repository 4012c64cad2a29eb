#include "common/base/arena.h"

#include <stdalign.h>

#include "common/base/alloc.h"

/* Blocks double, so that a small arena stays small and a large one allocates seldom. */
enum { FIRST_BLOCK = 256, LARGEST_BLOCK = 1 << 20 };

struct arena_block {
	struct arena_block *older;
	alignas(max_align_t) char bytes[];
};

static void add_block(struct arena *arena, size_t need)
{
	size_t size = MAX(need, MIN(2 * arena->size + FIRST_BLOCK, LARGEST_BLOCK));
	struct arena_block *block = allocate(1, sizeof *block + size);

	block->older = arena->newest;
	*arena = (struct arena){ .newest = block, .size = size };
}

char *arena_bytes(struct arena *arena, size_t size)
{
	if (!arena->newest || arena->used + size > arena->size)
		add_block(arena, size);
	arena->used += size;
	return arena->newest->bytes + arena->used - size;
}

void *arena_allocate(struct arena *arena, size_t size)
{
	arena->used += -arena->used % alignof(max_align_t);
	return arena_bytes(arena, size);
}

struct view arena_copy(struct arena *arena, struct view bytes)
{
	char *copy = arena_bytes(arena, bytes.len + 1);

	if (bytes.len > 0)
		memcpy(copy, bytes.at, bytes.len);
	return (struct view){ copy, bytes.len };
}

void arena_free(struct arena *arena)
{
	while (arena->newest) {
		struct arena_block *block = arena->newest;

		arena->newest = block->older;
		free(block);
	}
	*arena = (struct arena){ 0 };
}
