/* Users' text in HTML and SVG. */
#pragma once

#include "common/base/buf.h"

/* The text of units.js, for the scripts of a page. */
extern const char units_script[];

/* Adds any bytes as text that may stand in an element or in a quoted attribute. */
void markup_add(struct buf *to, struct view text);

/* The same, as add_excerpt gives it: on one line, and cut after `size` bytes. */
void markup_add_excerpt(struct buf *to, struct view text, size_t size);

/* JSON that may stand in a script element: an excerpt as a string, and a number or null. */
void markup_add_json_text(struct buf *to, struct view text, size_t size);
void markup_add_json_number(struct buf *to, double value);

/* Adds printable text on one line. After `size` bytes it ends in an ellipsis. Nothing is escaped.
 */
void add_excerpt(struct buf *to, struct view text, size_t size);
