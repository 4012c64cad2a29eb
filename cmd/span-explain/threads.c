/* What each thread is doing, and for which request. Samples have no activity id to tell that. */
#include "cmd/span-explain/follow.h"

struct thread *thread_of(struct follower *self, uint64_t pid, uint64_t tid)
{
	uint64_t key[] = { pid, tid };
	struct thread *thread = *MAP_ADD(self->threads, KEY_OF(key), allocate(1, sizeof *thread));

	if (!thread->own)
		thread->own = request_start(&self->clocks, pid);
	return thread;
}

struct place thread_place(struct follower *self, struct thread *thread)
{
	if (!view_equal(self->addresses, buf_view(&thread->sampled))) {
		thread->place = place_of(&self->result->places, self->in, self->addresses);
		thread->still_since_ms = NAN;
		buf_set(&thread->sampled, self->addresses);
	}
	thread->is_in_pool |= thread->place.in & IN_POOL;
	self->result->has_host |= thread->place.in & IN_HOST;
	return thread->place;
}

size_t where_in(struct place place, const struct request *request)
{
	return place.where || !(place.in & IN_HANDLER) ? place.where : request->handler;
}

static void change_claim(struct follower *self, struct thread *thread, struct claim claim)
{
	claim_end(&thread->claim, &self->clocks);
	thread->claim = claim;
	if (claim.request)
		claim_start(&thread->claim, &self->clocks);
}

void thread_run(struct follower *self, struct thread *thread, struct request *request)
{
	if (!self->result->has_waits && !self->result->has_samples)
		return; /* nothing would tell when it stops */
	if (thread->claim.request != request || thread->claim.rank == RANK_NONE)
		change_claim(self, thread, (struct claim){ request, .rank = RANK_THREAD });
}

/* A background thread that waits is idle, and so is Main while the host runs. */
static struct claim waiting_claim(struct thread *thread, struct request *request,
				  struct place place)
{
	size_t part = place.in & IN_LOCK ? PART_LOCK : PART_BLOCKED;
	bool is_outside = request == thread->own;

	if (place.in & IN_IDLE || (is_outside && part == PART_BLOCKED && !thread->is_in_pool))
		return (struct claim){ 0 };
	return (struct claim){
		request,
		.rank = RANK_THREAD,
		.label = { part, where_in(place, request),
			   part == PART_LOCK && !(place.in & IN_LIBRARY) ? 0 : place.callee },
		.blocks_pool = thread->is_in_pool,
		.may_last = is_outside && part == PART_BLOCKED && !(place.in & IN_REQUEST),
	};
}

/* Rows are read after the query's span has ended, and some drivers have no spans. */
static struct label query_label(const struct request *request, size_t where)
{
	return request->query.part == PART_SQL && request->query.where == where
		       ? request->query
		       : (struct label){ PART_SQL, where, 0 };
}

static struct claim sampled_claim(struct thread *thread, struct place place)
{
	struct request *request = thread->claim.request ? thread->claim.request : thread->own;
	struct claim claim = { request, .rank = RANK_THREAD };
	bool is_users = place.where || place.in & IN_HANDLER;

	if (place.in & (IN_IDLE | IN_HOST))
		return (struct claim){ 0 };
	if (!is_users && request == thread->own)
		return (struct claim){ 0 };
	if (!is_users && thread->claim.rank == RANK_NONE)
		return (struct claim){ request, .rank = RANK_NONE };
	claim.label.where = where_in(place, request);
	if (place.in & IN_DATABASE)
		claim.label = query_label(request, claim.label.where);
	else if (is_users && place.is_waiting)
		return waiting_claim(thread, request, place);
	return claim;
}

void follow_sample(struct follower *self, struct thread *thread)
{
	double weight_ms = self->weight_ms = sample_weight_ms(&self->ticks, self->in);
	bool was_idle = thread->place.in & IN_IDLE;
	struct place place = thread_place(self, thread);
	struct claim *now = &thread->claim;

	if (thread->is_in_pool && place.in & IN_IDLE && !was_idle)
		self->backlog = 0; /* what seems to be left was run in place, without an event */
	if (thread->waiter && (place.where || now->request))
		request_amount(self->outside,
			       (struct label){
				       PART_HOLDER, thread->waiter - 1,
				       where_in(place, now->request ? now->request : thread->own) })
			->count++;
	thread->waiter = 0;
	if (wait_of_thread(&self->waits, event_pid(self->in), event_tid(self->in)))
		return;

	bool is_native = strcmp(thread_state_name(self->in), "managed") != 0;
	double changed_ms = self->clocks.now_ms - weight_ms / 2; /* the best guess */

	/* An unclear place is a wait if the thread is still there at the next sample. */
	if (is_native && place.is_unclear && isnan(thread->still_since_ms)) {
		thread->still_since_ms = changed_ms;
		return;
	}
	place.is_waiting =
		is_native && !thread->is_compiling && (place.is_waiting || place.is_unclear);

	struct claim claim = sampled_claim(thread, place);

	if (claim.request != now->request || claim.rank != now->rank ||
	    memcmp(&claim.label, &now->label, sizeof claim.label) != 0) {
		double time_ms = self->clocks.now_ms;

		if (now->request && claim.request == now->request)
			self->clocks.now_ms = fmax(fmin(changed_ms, thread->still_since_ms),
						   now->request->charged_ms);
		change_claim(self, thread, claim);
		self->clocks.now_ms = time_ms;
	}
	if (now->rank == RANK_THREAD && now->label.part == PART_RUNNING && !thread->is_compiling &&
	    request_claim(now->request)->rank == RANK_THREAD)
		request_amount(now->request, now->label)->ms += weight_ms;
}

static struct claim await_claim(struct follower *self, const struct wait *wait,
				struct request *request, struct place place)
{
	const struct wait *inside = await_inside(&self->waits, wait);
	struct claim *inner = inside ? inside->data : NULL;
	struct claim claim = { request, .rank = RANK_AWAIT, .may_last = place.in & IN_STREAM };

	claim.label =
		(struct label){ PART_AWAIT, place.where, place.in & IN_LIBRARY ? place.callee : 0 };
	if (inner && inner->request == request) {
		claim.above = inner;
		claim.may_last |= inner->may_last;
		if (inner->label.where == place.where || !place.where) {
			claim.label = inner->label;
			return claim;
		}
	} else if (!place.where && (request == self->outside || request->top[RANK_AWAIT])) {
		return (struct claim){ 0 }; /* an await outside this one knows more */
	}
	if (!place.where)
		claim.label = (struct label){ PART_AWAIT, request->handler, 0 };
	if (place.in & IN_DATABASE)
		claim.label = query_label(request, claim.label.where);
	return claim;
}

static struct claim blocking_claim(struct follower *self, const struct wait *wait,
				   struct thread *thread, struct request *request)
{
	struct place place = thread_place(self, thread);
	struct claim claim;

	if (wait->kind == LOCK_WAIT)
		place.in |= IN_LOCK;
	claim = waiting_claim(thread, request, place);
	if (claim.label.part == PART_LOCK)
		claim.rank = RANK_LOCK;
	else if (!(place.in & IN_LIBRARY))
		claim.rank = RANK_BLOCKED;
	else if (place.in & IN_DATABASE)
		claim.label = query_label(request, claim.label.where);
	if (wait->owner)
		thread_of(self, wait->pid, wait->owner)->waiter = claim.label.where + 1;
	return claim;
}

static void begin_wait(struct follower *self, struct thread *thread, struct request *request,
		       struct wait *wait)
{
	struct claim claim = { request, .rank = RANK_QUEUE, .label.part = PART_QUEUE };

	if (wait->kind == QUEUE_WAIT) {
		if (self->backlog++ == 0)
			self->progress_ms = self->clocks.now_ms;
	} else {
		claim = wait->kind == AWAIT_WAIT
				? await_claim(self, wait, request ? request : self->outside,
					      thread_place(self, thread))
				: blocking_claim(self, wait, thread,
						 request ? request : thread->own);
		change_claim(self, thread, (struct claim){ request, .rank = RANK_NONE });
	}
	if (claim.request) {
		wait->data = duplicate(&claim, sizeof claim);
		claim_start(wait->data, &self->clocks);
	}
}

void drop_claim(struct follower *self, void **data)
{
	if (*data)
		claim_end(*data, &self->clocks);
	free(*data);
	*data = NULL;
}

void follow_wait(struct follower *self, struct thread *thread, struct request *request,
		 struct wait_step step)
{
	if (step.begun) {
		begin_wait(self, thread, request, step.begun);
		return;
	}

	const struct claim *claim = step.ended->data;

	if (claim)
		request = claim->request;
	if (step.ended->kind == QUEUE_WAIT) {
		self->backlog -= self->backlog > 0;
		self->progress_ms = self->clocks.now_ms;
		thread->is_in_pool = true;
	}
	drop_claim(self, &step.ended->data);
	thread_run(self, thread,
		   request == self->outside || request == thread->own ? NULL : request);
}
