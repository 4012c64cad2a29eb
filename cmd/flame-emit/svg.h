/* A flame graph as one SVG document: a still picture, and a script that brings it to life. */
#pragma once

#include "cmd/flame-emit/graph.h"

struct svg_options {
	const char *title; /* or NULL */
	const char *zoom;  /* the function to open at, or NULL */
	uint64_t width;    /* of the still picture, in pixels */
	bool icicle;
};

void svg_add_graph(struct buf *to, const struct graph *graph, const struct svg_options *options);

/* A whole document that shows the error in place of a graph. */
void svg_add_error(struct buf *to, const char *message, const struct svg_options *options);
