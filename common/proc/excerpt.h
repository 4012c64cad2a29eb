/* The head and tail of any amount of text. It starts zeroed but for `keep`. */
#pragma once

#include <stdint.h>

#include "common/base/buf.h"

struct excerpt {
	size_t keep; /* bytes at each end */
	struct buf head, tail;
	uint64_t total;
};

void excerpt_add(struct excerpt *excerpt, struct view bytes);

/* Adds the text, with a line that counts the bytes left out of its middle. */
void excerpt_write(struct buf *to, const struct excerpt *excerpt);

void excerpt_free(struct excerpt *excerpt);
