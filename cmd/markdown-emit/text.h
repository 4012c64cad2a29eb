/* Users' text in GitHub-flavoured Markdown. */
#pragma once

#include "common/base/buf.h"

/* Where a text stands. In a table, even a code span must escape its bars. */
enum place { IN_PROSE, IN_TABLE };

/*
 * Adds any bytes on one line, cut after `size` of them, so that they render as they are. Plain
 * words stay bare, so the text must not start a line.
 */
void markdown_add(struct buf *to, struct view text, size_t size, enum place place);
