#include "common/proc/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/io/output.h"
#include "common/proc/stop.h"

enum {
	MOST_QUEUED_BYTES = 512 << 10, /* of jobs read ahead, so that progress can show a total */
	MOST_HELD_BYTES = 4 << 20,     /* of replies that wait for a slow job before them */
	BYTES_OF_A_FILE = 16 << 10,    /* what a descriptor counts for, so that 256 may be held */
	LAST_ROWS_S = 5,               /* for a program that was told to stop, beyond its grace */
};

/* A job, from when it is added until its reply is delivered. */
struct entry {
	struct entry *next;
	struct message job, reply;
	enum { AWAITED, ANSWERED, LOST } state;
};

struct pool {
	const struct pool_plan *plan;
	struct supervisor *supervisors;
	struct entry **running; /* by supervisor; NULL if it is idle */
	struct pollfd *events;  /* by supervisor, and then the lifeline and the input */
	size_t busy;

	struct entry *oldest, *newest, *unstarted;
	size_t queued_bytes, held_bytes;
	uint64_t added;

	bool is_stepping, is_signalled;
	uint64_t lost_line; /* of a job whose supervisor has gone, or 0 */
};

/*
 * setsid would do both, but the scheduler treats a new session as a group apart: it starts later
 * on a busy machine, and escapes nice(1).
 */
static void leave_group_and_terminal(void)
{
	int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	setpgid(0, 0);
	if (terminal >= 0) {
		ioctl(terminal, TIOCNOTTY);
		close(terminal);
	}
}

static void let_go_of_streams(void)
{
	int nothing = open_nothing();

	if (dup2(nothing, STDIN_FILENO) < 0 || dup2(nothing, STDOUT_FILENO) < 0)
		die_errno("cannot redirect the jobs' streams");
	close(nothing);
}

static _Noreturn void supervise(const struct pool_plan *plan, struct supervisor self)
{
	struct message job;
	bool goes_on = true;

	if (!plan->shares_terminal)
		leave_group_and_terminal();
	if (!plan->lends_streams)
		let_go_of_streams();
	while (goes_on && message_receive(self.channel, &job)) {
		struct tree tree = tree_new(self.child_events, stop_lifeline());
		struct message reply = { .file = CLOSED };

		goes_on = plan->serve(plan->context, &tree, &job, &reply);
		/* Survivors would be taken for processes of the next job. */
		goes_on &= message_send(self.channel, &reply) && !tree.has_survivors;
		tree_free(&tree);
		message_free(&job);
		message_free(&reply);
	}
	_exit(EXIT_FINE);
}

static void start_supervisors(struct pool *pool)
{
	for (size_t i = 0; i < pool->plan->size; i++) {
		pool->supervisors[i] = supervisor_fork();
		if (pool->supervisors[i].pid != 0)
			continue;
		for (size_t earlier = 0; earlier < i; earlier++)
			close(pool->supervisors[earlier].channel);
		supervise(pool->plan, pool->supervisors[i]);
	}
}

/* It waits for them, so that no job outlives a program that gives up, even for a moment. */
static void stop_supervisors(struct pool *pool)
{
	stop_hang_up();
	for (size_t i = 0; i < pool->plan->size; i++)
		close(pool->supervisors[i].channel);
	for (size_t i = 0; i < pool->plan->size; i++)
		supervisor_wait(pool->supervisors[i].pid);
}

static bool must_stop(const struct pool *pool)
{
	return pool->is_signalled || pool->lost_line;
}

static size_t size_of(const struct entry *entry)
{
	return sizeof *entry + entry->job.bytes.len + entry->reply.bytes.len +
	       (entry->reply.file == CLOSED ? 0 : BYTES_OF_A_FILE);
}

static void start_jobs(struct pool *pool)
{
	for (size_t i = 0; i < pool->plan->size; i++) {
		struct entry *entry = pool->unstarted;

		if (!entry || must_stop(pool) || stop_signal() ||
		    pool->held_bytes > MOST_HELD_BYTES)
			return;
		if (pool->running[i])
			continue;
		/* If the supervisor has gone, its channel says so next. */
		message_send(pool->supervisors[i].channel, &entry->job);
		pool->running[i] = entry;
		pool->busy++;
		pool->unstarted = entry->next;
		pool->queued_bytes -= size_of(entry);
	}
}

static void take_reply(struct pool *pool, size_t supervisor)
{
	struct entry *entry = pool->running[supervisor];

	entry->state = message_receive(pool->supervisors[supervisor].channel, &entry->reply)
			       ? ANSWERED
			       : LOST;
	if (entry->state == LOST)
		pool->lost_line = entry->job.line;
	else if (pool->plan->hear)
		pool->plan->hear(pool->plan->context, &entry->reply);
	pool->held_bytes += size_of(entry);
	pool->running[supervisor] = NULL;
	pool->busy--;
}

static void deliver_replies(struct pool *pool)
{
	for (struct entry *entry; (entry = pool->oldest) && entry->state != AWAITED;) {
		if (entry->state == ANSWERED)
			pool->plan->deliver(pool->plan->context, &entry->job, &entry->reply);
		pool->held_bytes -= size_of(entry);
		pool->oldest = entry->next;
		message_free(&entry->job);
		message_free(&entry->reply);
		free(entry);
	}
}

/* Waits for a reply, a signal or `input`, which may be CLOSED. Returns whether input has come. */
static bool step(struct pool *pool, int input)
{
	size_t size = pool->plan->size;
	struct pollfd *lifeline = &pool->events[size], *more = lifeline + 1;

	pool->is_stepping = true;
	start_jobs(pool);
	output_flush(&standard_output);
	for (size_t i = 0; i < size; i++)
		pool->events[i] =
			(struct pollfd){ pool->running[i] ? pool->supervisors[i].channel : CLOSED,
					 POLLIN, 0 };
	*lifeline = (struct pollfd){ pool->is_signalled ? CLOSED : stop_lifeline(), POLLIN, 0 };
	*more = (struct pollfd){ input, POLLIN, 0 };
	if (poll(pool->events, size + 2, -1) < 0 && errno != EINTR)
		die_errno("cannot wait for the jobs");
	pool->is_signalled |= lifeline->revents != 0;
	for (size_t i = 0; i < size; i++)
		if (pool->running[i] && pool->events[i].revents)
			take_reply(pool, i);
	deliver_replies(pool);
	pool->is_stepping = false;
	return more->revents != 0;
}

/* It ends `feed`. pool_run then dies of the real cause. */
static void die_if_stopping(const struct pool *pool)
{
	if (must_stop(pool))
		die("the run was stopped");
}

void pool_add(struct pool *pool, struct view job, uint64_t line)
{
	struct entry *entry = allocate(1, sizeof *entry);

	entry->job = (struct message){ .number = ++pool->added, .line = line, .file = CLOSED };
	entry->reply.file = CLOSED;
	buf_add(&entry->job.bytes, job);
	*(pool->oldest ? &pool->newest->next : &pool->oldest) = entry;
	pool->newest = entry;
	if (!pool->unstarted)
		pool->unstarted = entry;
	pool->queued_bytes += size_of(entry);
	while (pool->queued_bytes > MOST_QUEUED_BYTES && !must_stop(pool))
		step(pool, CLOSED);
	die_if_stopping(pool);
}

static void run_until_readable(void *pool, int fd)
{
	while (!must_stop(pool) && !step(pool, fd))
		continue;
	die_if_stopping(pool);
}

void pool_run_during_reads(struct pool *pool, struct input *input)
{
	input->await = (struct await){ run_until_readable, pool };
}

static void feed(void *context)
{
	struct pool *pool = context;

	pool->plan->feed(pool->plan->context, pool);
}

static void run_the_rest(void *context)
{
	struct pool *pool = context;

	while (pool->busy > 0 || (pool->unstarted && !must_stop(pool)))
		step(pool, CLOSED);
}

void pool_run(const struct pool_plan *plan)
{
	struct pool pool = {
		.plan = plan,
		.supervisors = allocate(plan->size, sizeof *pool.supervisors),
		.running = allocate(plan->size, sizeof(struct entry *)),
		.events = allocate(plan->size + 2, sizeof *pool.events),
	};
	bool feed_failed, cannot_go_on;

	stop_watch(plan->grace_s + LAST_ROWS_S);
	start_supervisors(&pool);
	feed_failed = attempt(feed, &pool) != NULL;
	cannot_go_on = pool.is_stepping || standard_output.fd < 0 || attempt(run_the_rest, &pool);
	stop_supervisors(&pool);
	if (cannot_go_on)
		die_again();
	if (plan->finish)
		plan->finish(plan->context);
	output_flush(&standard_output);
	stop_die_if_signalled();
	if (pool.lost_line && plan->source)
		die("%s:%" PRIu64 ": the job's supervisor has gone", plan->source, pool.lost_line);
	if (pool.lost_line)
		die("the job's supervisor has gone");
	if (feed_failed)
		die_again();
}
