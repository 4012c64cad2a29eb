/*
 * Running jobs under supervisors, several at a time, and handing on their replies in input order.
 * Memory is bounded, however many jobs pass through.
 */
#pragma once

#include "common/io/input.h"
#include "common/proc/supervisor.h"
#include "common/proc/tree.h"

struct pool;

/* A job is the bytes that pool_add got. Each function gets `context`. */
struct pool_plan {
	size_t size;
	const char *source;   /* what the jobs' lines are lines of; or NULL */
	double grace_s;       /* the longest that `serve` takes, once it is told to stop */
	bool shares_terminal; /* jobs stay in our process group, and so can use the terminal */
	bool lends_streams;   /* they get our stdin and stdout, and not /dev/null */
	void *context;

	/* Calls pool_add for each job. If it dies, the jobs so far still run. */
	void (*feed)(void *context, struct pool *pool);
	/* In a supervisor, with a new tree. Returns whether that supervisor can take another job.
	 */
	bool (*serve)(void *context, struct tree *tree, const struct message *job,
		      struct message *reply);
	/* As soon as a reply has come; or NULL. */
	void (*hear)(void *context, const struct message *reply);
	/* In input order. */
	void (*deliver)(void *context, const struct message *job, const struct message *reply);
	/* After the last of those, also in a run that ends early; or NULL. */
	void (*finish)(void *context);
};

/*
 * Does all that, and watches for signals as stop.h says. If the run ends early, for a signal or a
 * failure, it dies of that once nothing is left running.
 */
void pool_run(const struct pool_plan *plan);

/* Queues a job, and runs jobs while the queue is full. */
void pool_add(struct pool *pool, struct view job, uint64_t line);

/* Has jobs run whenever a read of the input would wait. */
void pool_run_during_reads(struct pool *pool, struct input *input);
