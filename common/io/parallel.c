#include "common/io/parallel.h"

#include <pthread.h>

enum { STACK_SIZE = 2 << 20 };

struct crew {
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

struct member {
	struct crew *crew;
	void *worker;
	pthread_t thread;
	bool has_piece;
};

static void take(void *context)
{
	struct member *member = context;

	member->has_piece = member->crew->work.take(member->worker);
}

/* Waits for the piece's turn, finishes it, and returns whether the work goes on. */
static bool finish_piece(struct member *member, uint64_t piece, bool has_failed)
{
	struct crew *crew = member->crew;

	pthread_mutex_lock(&crew->finishing);
	while (crew->finished != piece && !crew->has_failed)
		pthread_cond_wait(&crew->turn_passed, &crew->finishing);
	if (!crew->has_failed) {
		if (member->has_piece && attempt(crew->work.finish, member->worker))
			has_failed = true;
		if (has_failed)
			crew->failure = *last_failure();
		crew->has_failed = has_failed;
		crew->finished++;
		pthread_cond_broadcast(&crew->turn_passed);
	}
	has_failed = crew->has_failed;
	pthread_mutex_unlock(&crew->finishing);
	return !has_failed;
}

static bool do_piece(struct member *member)
{
	struct crew *crew = member->crew;
	bool has_failed;
	uint64_t piece;

	member->has_piece = false;
	pthread_mutex_lock(&crew->taking);
	has_failed = !crew->has_ended && attempt(take, member);
	crew->has_ended = !member->has_piece;
	piece = crew->taken++;
	pthread_mutex_unlock(&crew->taking);

	if (member->has_piece)
		has_failed = attempt(crew->work.work, member->worker) != NULL;
	return finish_piece(member, piece, has_failed) && member->has_piece;
}

static void *do_pieces(void *member)
{
	while (do_piece(member))
		;
	return NULL;
}

void work_in_order(struct ordered_work work, size_t threads)
{
	struct crew crew = { .work = work,
			     .taking = PTHREAD_MUTEX_INITIALIZER,
			     .finishing = PTHREAD_MUTEX_INITIALIZER,
			     .turn_passed = PTHREAD_COND_INITIALIZER };
	struct member *members = allocate(threads, sizeof *members);
	pthread_attr_t attributes;
	size_t running = 0;

	for (size_t i = 0; i < threads; i++)
		members[i] = (struct member){ .crew = &crew, .worker = work.start(work.context) };
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	/* Where a limit refuses more threads, fewer do the work. */
	while (threads > 1 && running < threads &&
	       pthread_create(&members[running].thread, &attributes, do_pieces,
			      &members[running]) == 0)
		running++;
	pthread_attr_destroy(&attributes);

	/* Not beside the others: our small allocations share cache lines with what they all read.
	 */
	if (running == 0)
		do_pieces(members);
	for (size_t i = 0; i < running; i++)
		pthread_join(members[i].thread, NULL);
	for (size_t i = 0; work.stop && i < threads; i++)
		work.stop(members[i].worker);
	free(members);
	if (crew.has_failed)
		die_of(&crew.failure);
}
