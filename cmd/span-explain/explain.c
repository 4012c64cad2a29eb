/* Names come at the end of a trace, so a first pass learns them and keeps the events in a file. */
#include "cmd/span-explain/explain.h"

#include "cmd/span-explain/follow.h"
#include "common/stream/schema.h"

/* The pool is starved once it has blocked threads and has taken no work for this long. */
enum { STARVED_AFTER_MS = 5 };

static void note_event(struct explanation *result, struct events *in)
{
	symbols_learn(&result->places.symbols, in);
	result->has_samples |= in->provider == PROVIDER_SAMPLER;
	result->has_waits |= in->provider == PROVIDER_OTHER &&
			     view_is_one_of(event_provider(in), TASKS_PROVIDER " " POOL_PROVIDER) &&
			     !view_is(event_name(in), "EventSourceMessage");
	result->has_start |= in->provider == PROVIDER_RUNTIME && in->id == MODULE_LOAD &&
			     view_find(in->payload.text, "System.Private.CoreLib");
}

static struct input *read_names(struct explanation *result, struct events *in, uint64_t *last_line)
{
	struct output copy = { .fd = open_temporary(), .name = "a temporary file" };
	struct tsv_writer out = tsv_start(&copy, &in->table->header);

	stack_column_of(in);
	*last_line = 1;
	do {
		note_event(result, in);
		tsv_write_line(&out, tsv_line(in->table));
		++*last_line;
	} while (events_next(in));
	output_flush(&copy);
	buf_free(&copy.buf);
	places_start(&result->places);
	result->duration_ms = in->end_ms;
	result->lost = in->lost;
	result->is_cut = in->is_cut;
	return input_from_fd(rewound(copy.fd), events_source(in));
}

static size_t text_number(struct follower *self)
{
	return name_number(&self->result->places, buf_view(&self->text));
}

/* "GET /orders/{id}", or a statement. */
static size_t route_of(struct follower *self, const struct span *span)
{
	buf_set(&self->text, buf_view(&span->method));
	buf_add(buf_separate(&self->text, " "), buf_view(&span->route));
	return text_number(self);
}

static void write_request(struct follower *self, const struct span *span, bool ended)
{
	const struct request *request = span->data;
	struct tsv_writer *out = &self->out;
	size_t largest = 0;

	self->text.len = 0;
	span_add_detail(&self->text, span);
	tsv_put_uint(out, span->id);
	tsv_put(out, buf_view(&self->text));
	tsv_put(out, buf_view(&span->route));
	tsv_put(out, buf_view(&span->code));
	tsv_put_uint(out, ended);
	tsv_put_fixed(out, span->start_ms, 4);
	tsv_put_fixed(out, self->clocks.now_ms - span->start_ms, 4);
	for (size_t part = 0; part < REQUEST_PARTS; part++) {
		tsv_put_fixed(out, request->part_ms[part], 4);
		if (request->part_ms[part] > request->part_ms[largest])
			largest = part;
	}
	tsv_put_str(out, part_name(largest));
	tsv_put_str(out, name_of(&self->result->places, request_where(request, largest)));
	tsv_put_str(out, "id,code,ended=id detail,cause,where=text");
	tsv_end_row(out);
}

static void end_request(struct follower *self, struct span *span, bool ended)
{
	struct request *request = span->data;
	struct amount whole = { .ms = self->clocks.now_ms - span->start_ms };
	size_t route = route_of(self, span);

	request_charge(request, &self->clocks);
	write_request(self, span, ended);
	causes_add(&self->result->causes, route, (struct label){ .part = PART_WHOLE }, whole);
	if (request->handler)
		self->result->places.owner_of.at[route] = request->handler;
	request_finish(request, &self->clocks, &self->result->causes, route, ended);
	span->data = NULL;
}

static void start_span(struct follower *self, struct thread *thread, struct request *request,
		       struct span *span)
{
	struct request *owner = request ? request : self->outside;
	struct claim *claim = span->data = allocate(1, sizeof *claim);
	const struct claim *await = owner->top[RANK_AWAIT];
	size_t where = thread_place(self, thread).where;
	bool is_sql = span->kind == SPAN_SQL;

	if (!where)
		where = request && await ? await->label.where : owner->handler;
	*claim = (struct claim){ owner, .rank = is_sql ? RANK_SQL : RANK_CALL,
				 .label = { is_sql ? PART_SQL : PART_CALL, where,
					    name_number(&self->result->places,
							buf_view(&span->route)) } };
	if (is_sql)
		owner->query = claim->label;
	claim_start(claim, &self->clocks);
}

/* "Executing endpoint 'HTTP: GET /x => Pay'", or "... 'Shop.PayController.Post (Shop)'". */
static void learn_handler(struct follower *self, struct request *request)
{
	struct view name, rest;
	const char *arrow;

	if (!payload_find_string(&self->in->payload, VIEW("FormattedMessage"), &name) ||
	    !view_take(&name, "Executing endpoint '") || !view_ends_with(name, "'"))
		return;
	self->text.len = 0;
	payload_unescape(&self->text, view_first(name, name.len - 1));
	name = rest = buf_view(&self->text);
	if ((arrow = view_find(name, " => ")))
		name = view_between(arrow + strlen(" => "), name.at + name.len);
	else if (view_ends_with(name, ")"))
		name = view_word(&rest);
	else
		view_take(&name, "HTTP: ");
	request->handler = name_number(&self->result->places, name);
}

static void follow_runtime(struct follower *self, struct thread *thread, struct request *request)
{
	struct events *in = self->in;
	double paused = paused_ms(&self->spans.pauses, event_pid(in), self->clocks.now_ms);

	if (in->id == GC_RESTART_END && paused > self->result->paused_ms) {
		causes_add(&self->result->causes, 0, self->clocks.allocator,
			   (struct amount){ .ms = paused - self->result->paused_ms, .count = 1 });
		self->result->paused_ms = paused;
	} else if ((in->id == GC_TRIGGERED || in->id == GC_ALLOCATION_TICK) &&
		   self->addresses.len) {
		self->clocks.allocator.where = where_in(thread_place(self, thread), request);
	} else if (in->id == METHOD_JITTING_STARTED || in->id == METHOD_LOAD_VERBOSE) {
		thread->is_compiling = in->id == METHOD_JITTING_STARTED;
	} else if (in->id == EXCEPTION_THROWN) {
		self->text.len = 0;
		payload_add_text(&self->text, &in->payload, VIEW("ExceptionType"));

		struct label label = { PART_EXCEPTION,
				       where_in(thread_place(self, thread), request),
				       text_number(self) };

		request_amount(request, label)->count++;
	}
}

static void advance(struct follower *self, double time_ms)
{
	struct clocks *clocks = &self->clocks;

	if (clocks->blocked_threads > 0 && self->backlog > 0)
		clocks->starved_ms += fmax(
			time_ms - fmax(clocks->now_ms, self->progress_ms + STARVED_AFTER_MS), 0);
	clocks->now_ms = fmax(clocks->now_ms, time_ms);
	self->result->most_blocked = MAX(self->result->most_blocked, clocks->blocked_threads);
}

static void follow_span(struct follower *self, struct thread *thread, struct request *request,
			struct span_step step)
{
	if (step.begun && step.begun->kind == SPAN_REQUEST) {
		step.begun->start_ms = self->clocks.now_ms; /* which never goes back */
		step.begun->data = request_start(&self->clocks, step.begun->pid);
		self->result->requests++;
		thread_run(self, thread, step.begun->data);
	} else if (step.begun && step.begun->kind != SPAN_OTHER) {
		start_span(self, thread, request, step.begun);
	} else if (step.ended && step.ended->kind == SPAN_REQUEST) {
		end_request(self, step.ended, true);
	} else if (step.ended) {
		drop_claim(self, &step.ended->data);
	}
}

/* The first sample of its thread tells where a wait is that began before the trace. */
static struct wait *begin_old_lock(struct follower *self)
{
	uint64_t tid = event_tid(self->in);

	if (wait_of_thread(&self->waits, event_pid(self->in), tid))
		return NULL;
	FOR_EACH (lock, self->result->old_locks)
		if (lock->waiter == tid)
			return waits_add_lock(&self->waits, self->in, lock->owner);
	return NULL;
}

static void follow_event(struct follower *self)
{
	struct events *in = self->in;
	struct thread *thread;

	advance(self, event_time_ms(in));
	thread = thread_of(self, event_pid(in), event_tid(in));

	struct span_step span = spans_follow(&self->spans, in);
	struct wait_step wait = waits_follow(&self->waits, in, VIEW(""));
	const struct span *around = in->provider == PROVIDER_SAMPLER
					    ? NULL
					    : span_around(&self->spans, in, SPAN_REQUEST);
	struct request *request = around ? around->data : NULL;

	if (in->provider != PROVIDER_SAMPLER)
		thread->still_since_ms = NAN;
	else
		wait.begun = begin_old_lock(self);
	if (wait.begun || wait.ended)
		follow_wait(self, thread, request, wait);
	else if (request)
		thread_run(self, thread, request);
	follow_span(self, thread, request, span);
	if (in->provider == PROVIDER_SAMPLER)
		follow_sample(self, thread);
	else if (in->provider == PROVIDER_RUNTIME)
		follow_runtime(self, thread, request ? request : thread->own);
	else if (request && view_is(event_provider(in), LOG_PROVIDER))
		learn_handler(self, request);
	if (self->result->has_start && self->result->requests == 0 &&
	    in->provider != PROVIDER_OTHER)
		follow_startup(self, thread);
}

/* Follows the owners of locks from this wait on. They were noted when each wait began. */
static void find_cycle(struct follower *self, const struct wait *first)
{
	enum { LONGEST_CYCLE = 100 };
	const struct wait *wait = first;

	while (wait && wait->kind == LOCK_WAIT && wait->data &&
	       self->clocks.now_ms - wait->start_ms >= STUCK_MS &&
	       self->result->deadlock.len < LONGEST_CYCLE) {
		ARRAY_PUSH(self->result->deadlock, ((struct claim *)wait->data)->label.where);
		if ((wait = wait_of_thread(&self->waits, wait->pid, wait->owner)) == first)
			return;
	}
	self->result->deadlock.len = 0;
}

static void end_outside(struct follower *self, struct request *work)
{
	request_charge(work, &self->clocks);
	request_finish(work, &self->clocks, &self->result->causes, 0, false);
}

static void finish(struct follower *self)
{
	advance(self, self->result->duration_ms);
	self->result->starved_ms = self->clocks.starved_ms;
	for (struct wait *wait = self->waits.open[LOCK_WAIT].oldest;
	     wait && self->result->deadlock.len == 0; wait = wait->link.newer)
		find_cycle(self, wait);
	for (struct span *span = self->spans.open.oldest; span; span = span->link.newer)
		if (span->kind == SPAN_REQUEST && span->data)
			end_request(self, span, false);
	end_outside(self, self->outside);
	for (size_t i = 0; i < self->threads.len; i++)
		end_outside(self, self->threads.at[i]->own);
}

void explain(struct explanation *result, struct events *given)
{
	uint64_t last_line;
	struct input *copy = read_names(result, given, &last_line);
	struct events in = events_open_input(copy, SUBSET);
	size_t stack = stack_column_of(&in);
	struct follower self = {
		.result = result,
		.in = &in,
		.clocks = { .pauses = &self.spans.pauses, .allocator.part = PART_GC },
		.ticks = ticks_start(&in),
		.out = tsv_stdout_words(
			"id detail route code ended start_ms duration_ms running_ms "
			"queue_ms call_ms sql_ms lock_ms blocked_ms await_ms gc_pause_ms "
			"other_ms cause where " TRAITS_COLUMN),
	};

	self.outside = request_start(&self.clocks, 0);
	while (copy->line < last_line && events_next(&in)) {
		self.addresses = tsv_cell(in.table, stack);
		if (in.provider != PROVIDER_RUNDOWN && in.provider != PROVIDER_PERFPIPE)
			follow_event(&self);
	}
	finish(&self);
	events_close(&in);
	input_close(copy);
}
