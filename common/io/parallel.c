#include "common/io/parallel.h"

#include <pthread.h>

enum { STACK_SIZE = 2 << 20 };

/* What the threads share. */
struct pool {
	struct ordered_work work;
	pthread_mutex_t taking; /* guards the next two */
	uint64_t taken;
	bool has_ended;
	pthread_mutex_t finishing; /* guards the rest */
	pthread_cond_t turn_passed;
	uint64_t finished;
	bool has_failed;
	struct failure failure;
};

struct thread {
	struct pool *pool;
	void *worker;
	struct output *out; /* apart, so that threads do not write to one cache line */
	pthread_t id;
	bool has_piece;
};

static void take(void *context)
{
	struct thread *self = context;

	self->has_piece = self->pool->work.take(self->worker);
}

static void finish(void *context)
{
	struct thread *self = context;

	if (self->pool->work.finish)
		self->pool->work.finish(self->worker);
	output_pass_on(self->out, &standard_output);
}

/* Waits for the piece's turn, finishes it, and returns whether the work goes on. */
static bool finish_piece(struct thread *self, uint64_t piece, bool has_failed)
{
	struct pool *pool = self->pool;

	pthread_mutex_lock(&pool->finishing);
	while (pool->finished != piece && !pool->has_failed)
		pthread_cond_wait(&pool->turn_passed, &pool->finishing);
	if (!pool->has_failed) {
		if (self->has_piece && attempt(finish, self))
			has_failed = true;
		if (has_failed)
			pool->failure = *last_failure();
		pool->has_failed = has_failed;
		pool->finished++;
		pthread_cond_broadcast(&pool->turn_passed);
	}
	has_failed = pool->has_failed;
	pthread_mutex_unlock(&pool->finishing);
	return !has_failed;
}

static bool do_piece(struct thread *self)
{
	struct pool *pool = self->pool;
	bool has_failed;
	uint64_t piece;

	self->has_piece = false;
	pthread_mutex_lock(&pool->taking);
	has_failed = !pool->has_ended && attempt(take, self);
	pool->has_ended = !self->has_piece;
	piece = pool->taken++;
	pthread_mutex_unlock(&pool->taking);

	if (self->has_piece)
		has_failed = attempt(pool->work.work, self->worker) != NULL;
	return finish_piece(self, piece, has_failed) && self->has_piece;
}

static void *do_pieces(void *self)
{
	while (do_piece(self))
		;
	return NULL;
}

void work_in_order(struct ordered_work work, size_t threads)
{
	struct pool pool = { .work = work,
			     .taking = PTHREAD_MUTEX_INITIALIZER,
			     .finishing = PTHREAD_MUTEX_INITIALIZER,
			     .turn_passed = PTHREAD_COND_INITIALIZER };
	struct thread *all = allocate(threads, sizeof *all);
	pthread_attr_t attributes;
	size_t running = 0;

	for (size_t i = 0; i < threads; i++) {
		all[i] = (struct thread){ &pool, duplicate(work.model, work.size),
					  .out = allocate(1, sizeof(struct output)) };
		*all[i].out = output_held();
		work.start(all[i].worker, all[i].out);
	}
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	/* Where a limit refuses more threads, fewer do the work. */
	while (threads > 1 && running < threads &&
	       pthread_create(&all[running].id, &attributes, do_pieces, &all[running]) == 0)
		running++;
	pthread_attr_destroy(&attributes);

	/* Not beside the others: our allocations share cache lines with what they all read. */
	if (running == 0)
		do_pieces(all);
	for (size_t i = 0; i < running; i++)
		pthread_join(all[i].id, NULL);
	for (size_t i = 0; i < threads; i++) {
		work.stop(all[i].worker);
		buf_free(&all[i].out->buf);
		free(all[i].out);
		free(all[i].worker);
	}
	free(all);
	if (pool.has_failed)
		die_of(&pool.failure);
}
