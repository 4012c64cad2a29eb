/*
 * Work in pieces on several threads, with results and failures in the order of the pieces. What
 * comes out is the same on any number of threads.
 */
#pragma once

#include "common/io/input.h"
#include "common/io/output.h"

/* Each thread has a worker, and takes it through these steps for one piece after another. */
struct ordered_work {
	const void *model; /* each worker starts as a copy of it */
	size_t size;
	/* Before any thread runs. What is committed to `out` goes to standard output, in order. */
	void (*start)(void *worker, struct output *out);
	bool (*take)(void *worker); /* one at a time: gets the next piece, or returns false */
	void (*work)(void *worker); /* side by side */
	void (*finish)(
		void *worker);      /* or NULL; one at a time, in order, also if `work` has died */
	void (*stop)(void *worker); /* frees what it holds */
};

/* If a step dies, the pieces before it are finished, and then this dies of the same failure. */
void work_in_order(struct ordered_work work, size_t threads);

/* How many threads can run: PERFPIPE_THREADS, or what affinity and the cgroup's quota allow. */
size_t thread_count(void);

/* The same for reading an input, but 1 unless it is a large regular file: a pipe must stay live. */
size_t threads_for(const struct input *in);
