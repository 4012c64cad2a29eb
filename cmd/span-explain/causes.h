/* The time of all requests, summed by route and by what they were doing. */
#pragma once

#include "common/base/intern.h"

enum part {
	/* Those that add up to a request's duration. */
	PART_RUNNING,
	PART_QUEUE,
	PART_CALL,
	PART_SQL,
	PART_LOCK,
	PART_BLOCKED,
	PART_AWAIT,
	PART_GC,
	PART_OTHER,
	/* Those of a program's start. */
	PART_RUNTIME,
	PART_ASSEMBLY,
	PART_TYPE,
	PART_JIT,
	PART_CONSTRUCTOR,
	/* Those that are only counted. */
	PART_EXCEPTION,
	PART_HOLDER, /* `where` waited for a lock that `what` held */
	PART_WHOLE,  /* the requests of a route */
};

enum { REQUEST_PARTS = PART_OTHER + 1 };

const char *part_name(size_t part);

/* An enum part, and two names of places.h: the user's method, and such as a query or a callee. */
struct label {
	size_t part, where, what;
};

/* Within one request, or over all those of a route. */
struct amount {
	double ms;
	uint64_t count;    /* of the waits that ended, queries or exceptions */
	double longest_ms; /* of those */
	double stuck_ms;   /* the age of the oldest wait that had not ended with the trace */
};

/* A wait is stuck from this age on. */
enum { STUCK_MS = 1500, SLOW_MS = 100 };

struct cause {
	size_t route; /* a name; 0 outside requests */
	struct label label;
	struct amount sum;
	double most_ms;                 /* in one request */
	uint64_t most_count;            /* likewise */
	uint64_t requests, slow, stuck; /* those that have it; for SLOW_MS; for good */
};

/* By route and label. */
typedef MAP(struct cause) cause_map;

/* Adds what one request has. */
void causes_add(cause_map *causes, size_t route, struct label label, struct amount amount);

/* The PART_WHOLE of a route, or NULL. */
const struct cause *causes_find_route(const cause_map *causes, size_t route);
