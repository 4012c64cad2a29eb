/* The text above the frames of the still picture, wrapped to its width. */
#pragma once

#include "cmd/flame-emit/graph.h"

enum { MAX_TITLE_BYTES = 200 };

/* A banner starts with only its width. The caller frees `svg`. */
struct banner {
	size_t width;
	size_t used; /* of its height, so far */
	struct buf svg;
};

void banner_add_heading(struct banner *banner, const char *title);

/* The totals, and what the picture cannot show. */
void banner_add_summary(struct banner *banner, const struct graph *graph);

/* The id is for flame.css and flame.js. */
void banner_add_note(struct banner *banner, const char *id, const char *text);

/* The colours of a differential graph. */
void banner_add_legend(struct banner *banner);

size_t banner_height(const struct banner *banner);
