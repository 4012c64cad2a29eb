/* Users' text in HTML and SVG. */
#pragma once

#include "common/base/buf.h"

/* The text of units.js, for the scripts of a page. */
extern const char units_script[];

/* Adds any bytes as text that may stand in an element or in a quoted attribute. */
void markup_add(struct buf *to, struct view text);

enum { MAX_TEXT_BYTES = 2000 };

/*
 * The same as a string, as add_excerpt gives it: on one line, and cut after `size` bytes, which is
 * at most MAX_TEXT_BYTES. The last four results stay good.
 */
const char *escaped(struct view text, size_t size);

/* JSON that may stand in a script element: an excerpt as a string, and a number or null. */
void markup_add_json_text(struct buf *to, struct view text, size_t size);
void markup_add_json_number(struct buf *to, double value);

/* Adds printable text on one line, not escaped. After `size` bytes it ends in an ellipsis. */
void add_excerpt(struct buf *to, struct view text, size_t size);
