/* The names of frames as a profile shows them. */
#pragma once

#include "common/base/buf.h"

#define V8_COLLECTION "(garbage collector)"

/* A frame as the samples stream has it. Its module and its source, FILE:LINE, may be empty. */
struct frame_cells {
	struct view name, module, source;
};

struct name_style {
	bool tidy;        /* FlameGraph's short names */
	bool mark_kernel; /* with _[k] */
	bool mark_jit;    /* with _[j] */
	bool comparable;  /* see add_comparable_name */
	bool is_java;     /* class names start with the L of a type descriptor */
};

/*
 * Adds the frame's name and a ';' to `stack`. Tidying can drop a frame, or make several of it.
 * The module may be empty.
 */
void add_frame_name(struct buf *stack, struct view symbol, struct view module,
		    const struct name_style *style);

/*
 * The same, but without what differs between two runs or builds of one function: a path, a line,
 * a tier or an address. A source that the name held goes to the frame's `source`.
 */
void add_comparable_name(struct buf *stack, struct frame_cells *frame,
			 const struct name_style *style);

/* What follows the last slash. */
struct view file_name(struct view module);

/* FILE:LINE without its line. */
struct view source_file(struct view source);

/* Whether the module is the kernel, or a part of it. */
bool is_kernel(struct view module);

/* Whether a frame's name is only an address, a module or "[unknown]". */
bool is_unnamed(struct view name);
