/* The names of frames as a profile shows them. */
#pragma once

#include "common/base/buf.h"

struct name_style {
	bool tidy;        /* FlameGraph's short names */
	bool mark_kernel; /* with _[k] */
	bool mark_jit;    /* with _[j] */
	bool is_java;     /* class names start with the L of a type descriptor */
};

/*
 * Adds the frame's name and a ';' to `stack`. Tidying can drop a frame, or make several of it.
 * The module may be empty.
 */
void add_frame_name(struct buf *stack, struct view symbol, struct view module,
		    const struct name_style *style);

/* Whether a frame's name is only an address, a module or "[unknown]". */
bool is_unnamed(struct view name);
