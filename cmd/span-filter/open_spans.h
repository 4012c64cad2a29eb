/* The spans that have started and not stopped, by key and by age. The set starts zeroed. */
#pragma once

#include "common/base/buf.h"

struct span {
	struct view key; /* the span's own copy */
	uint64_t pid;
	double start_ms;
	double paused_ms; /* the process's GC pauses up to the start */
	struct buf name, detail, code;
	struct span *outer; /* the older span with the same key, which this one hides */
	struct span *older, *newer;
};

struct open_spans {
	void *tree; /* for tsearch(3): the newest span of each key */
	struct span *oldest, *newest;
};

struct span *open_spans_add(struct open_spans *set, struct view key);

/* The newest span with that key, or NULL. */
struct span *open_spans_find(const struct open_spans *set, struct view key);

/* Frees a span, which must be the newest with its key. */
void open_spans_remove(struct open_spans *set, struct span *span);
