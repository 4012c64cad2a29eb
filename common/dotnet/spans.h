/* Pairs each start event with its stop. Memory holds only the spans that are under way. */
#pragma once

#include "common/dotnet/open_set.h"
#include "common/dotnet/pauses.h"

enum span_kind { SPAN_REQUEST, SPAN_CALL, SPAN_SQL, SPAN_OTHER, ANY_SPAN };

struct span {
	struct opened link;
	enum span_kind kind;
	uint64_t id, parent; /* counted from 1, in the order of their starts; 0 for no parent */
	uint64_t pid;
	double start_ms;
	double paused_ms; /* the process's GC pauses up to the start */
	struct buf name, method, target, code, route;
	struct buf token; /* what its stop must repeat, as queries have no activity of their own */
	bool is_from_ef;
	void *data; /* the caller's */
};

/* It starts zeroed. */
struct spans {
	struct open_set open;
	struct pauses pauses;
	struct span *ended;
	struct buf name, key, token;
	uint64_t starts, starts_by_thread, lone_stops;
};

/* At most one is set. A span that has ended is good until the next call. */
struct span_step {
	struct span *begun, *ended;
};

struct span_step spans_follow(struct spans *spans, struct events *in);

/* The innermost span of that kind to which the event belongs, or NULL. */
struct span *span_around(struct spans *spans, const struct events *in, enum span_kind kind);

/* Adds the method and the target. */
void span_add_detail(struct buf *to, const struct span *span);
