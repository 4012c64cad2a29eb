/* The state of the second pass, which explain.c, threads.c and startup.c share. */
#pragma once

#include "cmd/span-explain/explanation.h"
#include "common/dotnet/spans.h"
#include "common/dotnet/ticks.h"
#include "common/dotnet/waits.h"

struct load {
	size_t part;
	double ms;
};

struct thread {
	struct claim claim;  /* on the request that it last worked for */
	struct request *own; /* takes its work outside requests */
	struct buf sampled;  /* its latest sample's addresses... */
	struct place place;  /* ...and their place */
	size_t waiter;       /* 1 + the method that waits for its lock, until its next sample */
	bool is_in_pool, is_compiling;
	double still_since_ms;    /* it has had this stack, and no other event, since then */
	ARRAY(struct load) loads; /* and compilations that are under way, innermost last */
	double loading_since_ms;
};

struct follower {
	struct explanation *result;
	struct events *in;
	struct view addresses; /* of the current event */
	double weight_ms;      /* of the latest sample */
	struct clocks clocks;
	struct spans spans;
	struct waits waits;
	struct ticks ticks;
	MAP(struct thread *) threads;
	struct request *outside; /* takes the awaits, calls and queries of no request */
	size_t backlog;          /* of the pool's queue */
	double progress_ms;      /* when that last moved */
	bool has_left_runtime;   /* the program's own start has begun */
	struct tsv_writer out;
	struct buf text;
};

struct thread *thread_of(struct follower *self, uint64_t pid, uint64_t tid);

/* The place of the current event, which is on that thread. */
struct place thread_place(struct follower *self, struct thread *thread);

/* The user's method at that place; or the request's handler, if that was inlined there. */
size_t where_in(struct place place, const struct request *request);

/* From now on the thread runs for that request, or for none. */
void thread_run(struct follower *self, struct thread *thread, struct request *request);

/* Each takes the current event. `request` is the one that it belongs to, or NULL. */
void follow_sample(struct follower *self, struct thread *thread);
void follow_wait(struct follower *self, struct thread *thread, struct request *request,
		 struct wait_step step);
void follow_startup(struct follower *self, struct thread *thread);

/* Ends the claim that a span or a wait has as its data, if it has one. */
void drop_claim(struct follower *self, void **data);
