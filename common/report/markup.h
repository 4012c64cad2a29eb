/* Users' text in HTML and SVG. */
#pragma once

#include "common/base/buf.h"

/* Adds any bytes as text that may stand in an element or in a quoted attribute. */
void markup_add(struct buf *to, struct view text);

/* The same, as add_excerpt gives it: on one line, and cut after `size` bytes. */
void markup_add_excerpt(struct buf *to, struct view text, size_t size);

/* Adds printable text on one line. After `size` bytes it ends in an ellipsis. Nothing is escaped.
 */
void add_excerpt(struct buf *to, struct view text, size_t size);
