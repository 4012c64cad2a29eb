/* What lies under an input: a descriptor or memory, and a decompressor if the bytes need one. */
#pragma once

#include "common/base/view.h"

/* Unless it is zeroed, it is called before each read(2), to return once fd is ready. */
struct await {
	void (*until_ready)(void *context, int fd);
	void *context;
};

/* Reads from fd, which it owns, or from `memory` if fd is negative. */
struct source *source_open(int fd, struct view memory);
void source_close(struct source *source);

/* At least one byte, or 0 at the end or at damage. */
size_t source_read(struct source *source, char *to, size_t room, struct await await);

/* Whether a pipe brings nothing for `ms` milliseconds. Standard output is flushed before the wait.
 */
bool source_is_idle(struct source *source, int ms);

/* Why the bytes ended early, or NULL. */
const char *source_damage(const struct source *source);

/* See input_progress. */
double source_progress(const struct source *source);
