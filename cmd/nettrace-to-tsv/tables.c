#include "cmd/nettrace-to-tsv/tables.h"

enum { FORGETS_THREADS = 1, FORGETS_METADATA = 2 };
enum { THREAD_NAME = 1, THREAD_PID, THREAD_TID, THREAD_PROPERTY };

enum {
	LABEL_ACTIVITY = 1,
	LABEL_RELATED_ACTIVITY,
	LABEL_TRACE,
	LABEL_SPAN,
	LABEL_STRING,
	LABEL_NUMBER,
	LABEL_OPCODE,
	LABEL_KEYWORDS,
	LABEL_LEVEL,
	LABEL_VERSION,
	LABEL_IS_LAST = 0x80,
};

struct thread *add_thread(struct trace *trace, uint64_t key)
{
	struct thread *thread = id_table_find(&trace->threads, key);

	if (thread)
		return thread;
	thread = id_table_add(&trace->threads, key, sizeof *thread);
	thread->pid = trace->info.pid;
	thread->tid = trace->info.version >= 6 ? ABSENT : key;
	return thread;
}

void report_loss(struct trace *trace, const struct thread *thread, int64_t time_ns, uint32_t count)
{
	struct event where = { time_ns, thread->pid, thread->tid, .cpu = ABSENT };

	trace->totals.lost += count;
	trace->handlers.lose(trace->handlers.context, &where, count);
}

/* Takes a thread, and the number of events that it had at least tried to write by now. */
static struct thread *take_checkpoint(struct trace *trace, struct cursor *from)
{
	const char *start = from->at;
	bool is_v6 = trace->info.version >= 6;
	uint64_t key = is_v6 ? take_varuint(from) : take_uint(from, 8);
	uint32_t sequence = is_v6 ? (uint32_t)take_varuint(from) : take_u32(from);

	if (!check_record(trace, from, start, "a thread's sequence number"))
		return NULL;

	struct thread *thread = add_thread(trace, key);
	uint32_t unseen = sequence - thread->sequence;

	if (unseen > 0 && unseen <= INT32_MAX) {
		report_loss(trace, thread, trace->totals.end_ns, unseen);
		thread->sequence = sequence;
	}
	return thread;
}

void read_sequence_point(struct trace *trace, struct cursor from)
{
	const char *start = from.at;
	uint64_t ticks = take_uint(&from, 8);
	uint32_t flags = trace->info.version >= 6 ? take_u32(&from) : 0;
	uint32_t count = take_u32(&from);

	if (!check_record(trace, &from, start, "a sequence point"))
		return;

	int64_t time_ns = reach_time(trace, ticks);

	for (uint32_t i = 0; i < count; i++)
		if (!take_checkpoint(trace, &from))
			return;
	trace->handlers.settle(trace->handlers.context, time_ns);
	id_table_free(&trace->stacks);
	id_table_free(&trace->labels);
	if (flags & FORGETS_THREADS)
		trace->thread_era++;
	if (flags & FORGETS_METADATA)
		id_table_free(&trace->metadata);
}

void read_removed_threads(struct trace *trace, struct cursor from)
{
	while (cursor_left(&from) > 0) {
		struct thread *thread = take_checkpoint(trace, &from);

		if (!thread)
			return;
		thread->sequence = 0;
		thread->era = 0;
	}
}

/* An entry of an unknown kind has no known size, so it hides the rest of its row. */
static void take_thread_entries(struct thread *thread, struct cursor *row)
{
	while (cursor_left(row) > 0) {
		switch (take_uint(row, 1)) {
		case THREAD_NAME:
			take_string(row);
			break;
		case THREAD_PID:
			thread->pid = take_varuint(row);
			break;
		case THREAD_TID:
			thread->tid = take_varuint(row);
			break;
		case THREAD_PROPERTY:
			take_string(row);
			take_string(row);
			break;
		default:
			return;
		}
	}
}

void read_threads(struct trace *trace, struct cursor from)
{
	while (cursor_left(&from) > 0 && !is_damaged(trace)) {
		const char *start = from.at;
		struct cursor row = cursor_over(take_bytes(&from, take_uint(&from, 2)));
		struct thread *thread = add_thread(trace, take_varuint(&row));

		thread->era = trace->thread_era;
		thread->pid = trace->info.pid;
		thread->tid = ABSENT;
		take_thread_entries(thread, &row);
		check_record(trace, &row, start, "a thread");
	}
}

bool check_stack(struct trace *trace, struct view stack)
{
	if (stack.len > MAX_STACK)
		return damaged_at(trace, stack.at, "a stack of %zu bytes is over the limit, %d MiB",
				  stack.len, MAX_STACK >> 20);
	if (stack.len % trace->info.pointer_size != 0)
		return damaged_at(trace, stack.at, "a stack of %zu bytes ends inside a pointer",
				  stack.len);
	return true;
}

void read_stacks(struct trace *trace, struct cursor from)
{
	const char *start = from.at;
	uint64_t first = take_u32(&from);
	uint64_t count = take_u32(&from);

	check_record(trace, &from, start, "a block's header");
	for (uint64_t id = first; id < first + count; id++) {
		start = from.at;

		struct view stack = take_bytes(&from, take_u32(&from));

		if (!check_record(trace, &from, start, "a stack") || !check_stack(trace, stack))
			return;
		if (!trace->handlers.wants_stacks)
			continue;

		struct view *row = id_table_add(&trace->stacks, id, sizeof *row);

		*row = arena_copy(&trace->stacks.arena, stack);
	}
}

/*
 * Early versions of one-collect give the version in a label of that name. The format makes the
 * number signed, with the sign in the lowest bit; one that would be negative was written unsigned.
 */
static void take_named_number(struct labels *labels, struct cursor *from)
{
	struct view name = take_string(from);
	uint64_t number = take_varuint(from);

	if (view_is(name, "Version"))
		labels->version = number % 2 ? number : number / 2;
}

static void take_label(struct labels *labels, struct cursor *from, uint64_t kind)
{
	switch (kind) {
	case LABEL_ACTIVITY:
		labels->activity = take_activity(from);
		break;
	case LABEL_RELATED_ACTIVITY:
	case LABEL_TRACE:
		take_bytes(from, GUID_SIZE);
		break;
	case LABEL_SPAN:
	case LABEL_KEYWORDS:
		take_bytes(from, 8);
		break;
	case LABEL_STRING:
		take_string(from);
		take_string(from);
		break;
	case LABEL_NUMBER:
		take_named_number(labels, from);
		break;
	case LABEL_OPCODE:
		labels->opcode = take_uint(from, 1);
		break;
	case LABEL_LEVEL:
		take_bytes(from, 1);
		break;
	case LABEL_VERSION:
		labels->version = take_uint(from, 1);
		break;
	default:
		cursor_fail(from);
	}
}

void read_labels(struct trace *trace, struct cursor from)
{
	const char *start = from.at;
	uint64_t first = take_u32(&from);
	uint64_t count = take_u32(&from);

	check_record(trace, &from, start, "a block's header");
	for (uint64_t id = first; id < first + count; id++) {
		struct labels *labels = id_table_add(&trace->labels, id, sizeof *labels);
		uint64_t kind;

		*labels = (struct labels){ .version = ABSENT, .opcode = ABSENT };
		do {
			start = from.at;
			kind = take_uint(&from, 1);
			take_label(labels, &from, kind % LABEL_IS_LAST);
			if (!check_record(trace, &from, start, "a label"))
				return;
		} while (kind < LABEL_IS_LAST);
	}
}
