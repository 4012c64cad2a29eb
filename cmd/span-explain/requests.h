/*
 * Splits a request's time into parts. Each wait, call, query and thread of the request has a claim
 * on its time while it lasts, and each moment goes to one claim: the top one of the highest rank.
 */
#pragma once

#include "cmd/span-explain/causes.h"
#include "common/dotnet/pauses.h"

enum rank {
	RANK_LOCK,
	RANK_BLOCKED, /* the user's code waits for a task, so it counts, and not that task */
	RANK_SQL,
	RANK_CALL,
	RANK_THREAD,
	RANK_QUEUE,
	RANK_AWAIT,
	RANK_NONE, /* it only remembers its request */
};

/* It starts zeroed, and may outlive its request. */
struct claim {
	struct request *request; /* or NULL */
	struct claim *above, *below;
	enum rank rank;
	struct label label;
	double since_ms;
	bool blocks_pool, may_last; /* the latter is no hang, however long it lasts */
};

/* What holds up all requests at once. It starts zeroed. */
struct clocks {
	double now_ms;
	const struct pauses *pauses;
	struct label allocator; /* the code that set off the latest GC */
	double starved_ms;      /* so far, work has been queued this long behind blocked threads */
	size_t blocked_threads; /* of the pool */
	struct label blocker;   /* the latest of those */
};

struct share {
	struct label label;
	struct amount amount;
};

/* Work outside requests is split in the same way. */
struct request {
	uint64_t pid;
	size_t handler;
	struct label query; /* the latest */
	struct claim *top[RANK_NONE + 1];
	double charged_ms, paused_ms, starved_ms; /* the clocks when it was last charged */
	double part_ms[REQUEST_PARTS];
	ARRAY(struct share) shares;
};

struct request *request_start(const struct clocks *clocks, uint64_t pid);

/* Gives the time since the last charge to its claims. */
void request_charge(struct request *request, const struct clocks *clocks);

/* The claim that has the request's time now, or NULL. */
struct claim *request_claim(const struct request *request);

/* Good until the next call. */
struct amount *request_amount(struct request *request, struct label label);

/* The user's method that has most of that part, or the handler. */
size_t request_where(const struct request *request, size_t part);

/* Adds a charged request to the causes, and frees it. */
void request_finish(struct request *request, const struct clocks *clocks, cause_map *causes,
		    size_t route, bool ended);

/* Starts a claim that has its request, rank and label: on top, or just under `above`. */
void claim_start(struct claim *claim, struct clocks *clocks);

/* Leaves it zeroed. */
void claim_end(struct claim *claim, struct clocks *clocks);
