/* A report as a pull-request comment that stays within a size. */
#pragma once

#include "cmd/markdown-emit/group.h"

/* What a comment needs for its verdict and for saying what it left out. */
enum { MIN_COMMENT_BYTES = 4096 };

struct comment_options {
	const char *title; /* or NULL */
	uint64_t max_bytes;
};

/* The report must be sorted. */
void comment_add(struct buf *to, const struct report *report, const struct groups *groups,
		 const struct comment_options *options);

void comment_add_error(struct buf *to, const char *message, const struct comment_options *options);
