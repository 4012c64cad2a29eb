/* The lines of a console log as a terminal showed them. */
#pragma once

#include "common/io/input.h"

/* Set `input` and leave the rest zeroed. End with buf_free(&lines.clean). */
struct log_lines {
	struct input *input; /* its `line` is the number of the current line */
	struct buf clean;
	size_t taken; /* the bytes of the current line, which are still in the window */
};

/*
 * The next line, which ends in LF, CRLF or CR, as valid UTF-8 without colour codes. It is good
 * until the next call, and stays in the input until then, so that another reader may start at it.
 * Dies on a line above INPUT_MAX_LINE, and passes on a failure line.
 */
bool log_next_line(struct log_lines *lines, struct view *line);
