/* One frame, `address symbol+0xoffset (module)`, and what perf prints around it. All are views. */
#pragma once

#include "common/base/view.h"

struct perf_frame {
	struct view address; /* perhaps with leading blanks */
	struct view symbol;
	struct view module;
	bool has_certain_module; /* it cannot be the end of a symbol such as "load (fast path)" */
};

/* Splits a frame without trailing blanks. A doubtful module is one only if `expect_module`. */
void frame_parse(struct view text, bool expect_module, struct perf_frame *frame);

/*
 * Parses what follows a heading's fields, if that is only a frame with a certain module, and has
 * nothing to escape or replace. It may say no to some such frames.
 */
bool parse_plain_frame(struct view rest, struct perf_frame *frame);

/*
 * Splits what follows a heading's fields into a tracepoint's text, which it returns, and the frame
 * of a sample that has no stack. Pass NULL for `frame` if a stack follows.
 */
struct view split_rest(struct view rest, struct view *frame);
