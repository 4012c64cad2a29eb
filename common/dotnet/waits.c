/*
 * Each async method of a chain logs its own await, the innermost first. The task that one awaits
 * is the awaiter of the next one inwards.
 */
#include "common/dotnet/waits.h"

#include "common/dotnet/spelling.h"

enum { TASK_WAIT_BEGIN = 10, TASK_WAIT_END = 11, WAITS_SYNCHRONOUSLY = 1 };
enum { WORK_ENQUEUED = 30, WORK_DEQUEUED = 31 };

struct awaiter {
	struct opened link;
	struct wait *wait;
};

static void *find(const struct open_set *set, uint64_t pid, uint64_t number)
{
	uint64_t key[] = { pid, number };

	return set->newest ? open_find(set, KEY_OF(key)) : NULL;
}

struct wait *wait_of_thread(const struct waits *waits, uint64_t pid, uint64_t tid)
{
	struct wait *wait = find(&waits->open[LOCK_WAIT], pid, tid);

	return wait ? wait : find(&waits->open[BLOCKING_WAIT], pid, tid);
}

struct wait *await_outside(const struct waits *waits, const struct wait *wait)
{
	return find(&waits->open[AWAIT_WAIT], wait->pid, wait->awaiter);
}

struct wait *await_inside(const struct waits *waits, const struct wait *wait)
{
	const struct awaiter *inner = find(&waits->awaiters, wait->pid, wait->task);

	return inner && inner->wait != wait ? inner->wait : NULL;
}

double wait_own_ms(const struct wait *wait, double time_ms)
{
	return wait->own_ms + fmax(time_ms - wait->own_since_ms, 0);
}

static double *took_work_ms(struct waits *waits, const struct events *in)
{
	uint64_t thread[] = { event_pid(in), event_tid(in) };

	return MAP_ADD(waits->took_work_ms, KEY_OF(thread), -INFINITY);
}

/*
 * Between two of its awaits the inner method runs, unless it has left its thread. Then it was at
 * an await that logs nothing, such as a socket's or a channel's, and the time is the outer one's.
 */
static void stop_own_time(struct waits *waits, struct wait *wait, const struct events *in)
{
	if (wait->own_since_tid != event_tid(in) || *took_work_ms(waits, in) > wait->own_since_ms)
		wait->own_ms = wait_own_ms(wait, event_time_ms(in));
	wait->own_since_ms = NAN;
}

static void forget(struct waits *waits, struct wait *wait)
{
	struct awaiter *own = find(&waits->awaiters, wait->pid, wait->awaiter);

	while (own && own->wait != wait)
		own = own->link.outer;
	if (own)
		open_remove(&waits->awaiters, &own->link);
	buf_free(&wait->addresses);
	open_remove(&waits->open[wait->kind], &wait->link);
}

static struct wait *begin(struct waits *waits, struct events *in, enum wait_kind kind,
			  uint64_t number)
{
	uint64_t key[] = { event_pid(in), number };
	struct wait *wait = open_add(&waits->open[kind], KEY_OF(key), sizeof *wait);

	wait->kind = kind;
	wait->pid = key[0];
	wait->tid = event_tid(in);
	wait->start_ms = wait->own_since_ms = event_time_ms(in);
	return wait;
}

struct wait *waits_add_lock(struct waits *waits, struct events *in, uint64_t owner)
{
	struct wait *wait = begin(waits, in, LOCK_WAIT, event_tid(in));

	wait->owner = owner;
	return wait;
}

/* A wait for a lock or a task is made of blocking waits, and only the outermost counts. */
static struct wait_step follow_runtime(struct waits *waits, struct events *in)
{
	bool is_lock = in->id == CONTENTION_START || in->id == CONTENTION_STOP;

	if (!is_lock && in->id != BLOCKING_WAIT_START && in->id != BLOCKING_WAIT_STOP)
		return (struct wait_step){ 0 };

	enum wait_kind kind = is_lock ? LOCK_WAIT : BLOCKING_WAIT;
	struct wait *wait = find(&waits->open[kind], event_pid(in), event_tid(in));

	if (in->id == CONTENTION_STOP || in->id == BLOCKING_WAIT_STOP)
		return (struct wait_step){ .ended = wait && !wait->task ? wait : NULL };
	if (wait || (!is_lock && wait_of_thread(waits, event_pid(in), event_tid(in))))
		return (struct wait_step){ 0 };
	wait = begin(waits, in, kind, event_tid(in));
	payload_find_uint(&in->payload, VIEW("LockID"), &wait->lock);
	payload_find_uint(&in->payload, VIEW("LockOwnerThreadID"), &wait->owner);
	return (struct wait_step){ .begun = wait };
}

static struct wait *begin_task_wait(struct waits *waits, struct events *in, uint64_t task)
{
	bool blocks = payload_uint(&in->payload, VIEW("Behavior")) == WAITS_SYNCHRONOUSLY;
	struct wait *wait, *outer;

	if (blocks && wait_of_thread(waits, event_pid(in), event_tid(in)))
		return NULL;
	wait = begin(waits, in, blocks ? BLOCKING_WAIT : AWAIT_WAIT, blocks ? event_tid(in) : task);
	wait->task = task;
	if (blocks)
		return wait;
	if (await_inside(waits, wait))
		wait->own_since_ms = NAN;
	payload_find_uint(&in->payload, VIEW("ContinueWithTaskID"), &wait->awaiter);
	if (wait->awaiter) {
		uint64_t key[] = { wait->pid, wait->awaiter };
		struct awaiter *own = open_add(&waits->awaiters, KEY_OF(key), sizeof *own);

		own->wait = wait;
	}
	if ((outer = await_outside(waits, wait)))
		stop_own_time(waits, outer, in);
	return wait;
}

static struct wait *end_task_wait(struct waits *waits, struct events *in, uint64_t task)
{
	struct wait *wait = find(&waits->open[BLOCKING_WAIT], event_pid(in), event_tid(in)), *outer;

	if (wait && wait->task == task)
		return wait;
	if (!(wait = find(&waits->open[AWAIT_WAIT], event_pid(in), task)))
		return NULL;
	stop_own_time(waits, wait, in);
	if ((outer = await_outside(waits, wait))) {
		outer->own_since_ms = event_time_ms(in);
		outer->own_since_tid = event_tid(in);
	}
	return wait;
}

static struct wait_step follow_queue(struct waits *waits, struct events *in)
{
	uint64_t work = payload_uint(&in->payload, VIEW("workID"));

	if (in->id == WORK_ENQUEUED)
		return (struct wait_step){ .begun = begin(waits, in, QUEUE_WAIT, work) };
	*took_work_ms(waits, in) = event_time_ms(in);
	return (struct wait_step){ .ended = find(&waits->open[QUEUE_WAIT], event_pid(in), work) };
}

static struct wait_step follow_library(struct waits *waits, struct events *in)
{
	struct view provider = event_provider(in);

	if ((in->id == WORK_ENQUEUED || in->id == WORK_DEQUEUED) &&
	    view_is(provider, POOL_PROVIDER))
		return follow_queue(waits, in);
	if ((in->id != TASK_WAIT_BEGIN && in->id != TASK_WAIT_END) ||
	    !view_is(provider, TASKS_PROVIDER))
		return (struct wait_step){ 0 };

	uint64_t task = payload_uint(&in->payload, VIEW("TaskID"));

	if (in->id == TASK_WAIT_BEGIN)
		return (struct wait_step){ .begun = begin_task_wait(waits, in, task) };
	return (struct wait_step){ .ended = end_task_wait(waits, in, task) };
}

struct wait_step waits_follow(struct waits *waits, struct events *in, struct view addresses)
{
	struct wait_step step = { 0 };

	if (waits->ended)
		forget(waits, waits->ended);
	if (in->provider == PROVIDER_RUNTIME)
		step = follow_runtime(waits, in);
	else if (in->provider == PROVIDER_OTHER)
		step = follow_library(waits, in);
	if (step.begun)
		buf_add(&step.begun->addresses, addresses);
	waits->ended = step.ended;
	return step;
}

/*
 * The sampler tells only that a thread is outside managed code. The libraries leave it to block in
 * few places: the threading types, and calls of the system whose names say so.
 */
bool is_waiting_function(struct view function)
{
	static const char of_system[] =
		"Poll Select Accept Connect Receive Read FSync GetHost RunFinalizers EventLoop";
	const char *bracket = memchr(function.at, '(', function.len);
	struct view name = bracket ? view_between(function.at, bracket) : function;
	struct view method = view_last_field(name, '.');

	if (view_find(method, "PollGC"))
		return false; /* where running code lets the sampler stop it */
	if (name.len == 0 || view_starts_with(name, "System.Threading.") ||
	    contains_any(method, "Wait wait Sleep sleep"))
		return true;
	return starts_with_any(name, "Interop System.") &&
	       !view_starts_with(name, "System.IO.Compression.") && contains_any(method, of_system);
}

bool is_plumbing(struct view function)
{
	return starts_with_any(function,
			       "System.Runtime.CompilerServices. System.Diagnostics.Tracing. "
			       "System.Threading.Tasks.TplEventSource.");
}

bool is_idle_function(struct view function)
{
	static const char loops[] =
		"Threading.LowLevelLifoSemaphore. +GateThread. TimerQueue.TimerThread "
		"Heartbeat.TimerLoop ConsoleLoggerProcessor.TryDequeue";

	/* The compiler's <Main> only waits for the user's async Main. */
	return contains_any(function, loops) || view_ends_with(function, ".<Main>");
}
