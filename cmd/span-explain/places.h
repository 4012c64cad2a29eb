/* What a stack tells: the user's own method in it, and what that method is waiting in. */
#pragma once

#include "common/dotnet/symbols.h"

/* What frames tell. All but the first three hold only inside the user's method. */
enum {
	IN_POOL = 1 << 0,    /* a thread of the pool */
	IN_REQUEST = 1 << 1, /* Kestrel serves a request on it */
	IN_IDLE = 1 << 2,    /* it waits for work */
	IN_HOST = 1 << 3,    /* Main waits for the host to stop */
	IN_HANDLER = 1 << 4, /* what calls a request's handler, which may be inlined into it */
	IN_DATABASE = 1 << 5,
	IN_STREAM = 1 << 6, /* a WebSocket or the like, which is meant to stay open */
	IN_LOCK = 1 << 7,
	IN_LIBRARY = 1 << 8, /* any that is not about threads or tasks */
};

/* Names are numbers among the keys of `owner_of`, where 0 is the empty one. */
struct place {
	size_t where;       /* the user's innermost method */
	size_t callee;      /* the method of a library that it called */
	size_t constructor; /* the innermost static one */
	unsigned in;
	/* If the thread is outside managed code: */
	bool is_waiting;
	bool is_unclear; /* what it called was inlined, and may be Thread.Sleep or an allocation */
};

/* It starts zeroed. Call places_start once `symbols` has learnt all events. */
struct places {
	struct symbols symbols;
	MAP(struct function) functions; /* by the address of a frame's name */
	MAP(size_t) owner_of; /* by name: a method's latest caller, or a route's handler */
	struct buf text;
};

void places_start(struct places *places);

/* Of the current event's stack. */
struct place place_of(struct places *places, const struct events *in, struct view addresses);

size_t name_number(struct places *places, struct view name);

static inline const char *name_of(const struct places *places, size_t number)
{
	return intern_key(&places->owner_of.keys, number).at;
}
