#include "cmd/nettrace-to-tsv/events.h"

#include <inttypes.h>

#include "cmd/nettrace-to-tsv/kinds.h"
#include "cmd/nettrace-to-tsv/tables.h"

enum { BLOCK_HEADER_SIZE = 20, BLOCK_IS_COMPRESSED = 1 };

/* What a compressed header holds. The rest is as in the event before it. */
enum {
	HAS_METADATA = 1,
	HAS_WRITER = 2,
	HAS_THREAD = 4,
	HAS_STACK = 8,
	HAS_LABELS = 16,           /* from version 6 */
	HAS_ACTIVITY = 16,         /* before it */
	HAS_RELATED_ACTIVITY = 32, /* likewise */
	IS_OLDEST = 64,
	HAS_SIZE = 128,
	HAS_ALL = 255 - IS_OLDEST,
};

/* What the events of a block have said so far, and what that stands for. */
struct event_header {
	const char *start;
	uint64_t metadata, stack, labels; /* ids of rows */
	uint64_t thread, writer;          /* the sampler writes events about other threads */
	uint64_t ticks;
	uint32_t sequence, cpu;
	struct thread *writer_row;
	struct event event;
};

/* Returns the flags. */
static unsigned take_compressed_event(struct cursor *from, struct event_header *header, bool is_v6)
{
	unsigned flags = (unsigned)take_uint(from, 1);
	uint64_t size = header->event.payload.len;

	if (flags & HAS_METADATA)
		header->metadata = take_varuint(from);
	if (flags & HAS_WRITER) {
		header->sequence += (uint32_t)take_varuint(from);
		header->writer = take_varuint(from);
		header->cpu = (uint32_t)take_varuint(from);
	}
	header->sequence++;
	if (flags & HAS_THREAD)
		header->thread = take_varuint(from);
	if (flags & HAS_STACK)
		header->stack = take_varuint(from);
	header->ticks += take_varuint(from);
	if (flags & HAS_LABELS && is_v6)
		header->labels = take_varuint(from);
	if (flags & HAS_ACTIVITY && !is_v6)
		header->event.activity = take_activity(from);
	if (flags & HAS_RELATED_ACTIVITY && !is_v6)
		take_bytes(from, GUID_SIZE);
	if (flags & HAS_SIZE)
		size = take_varuint(from);
	header->event.payload = take_bytes(from, size);
	return flags;
}

/*
 * The top bit of the metadata id means "sorted" in the specification and the opposite in the
 * runtime, so it is trusted for neither. Writers also differ on whether the size counts padding.
 */
static unsigned take_plain_event(struct cursor *from, struct event_header *header, bool is_v6)
{
	uint32_t size = take_u32(from);
	const char *start = from->at;

	header->metadata = take_u32(from) & INT32_MAX;
	header->sequence = take_u32(from);
	header->thread = take_uint(from, 8);
	header->writer = take_uint(from, 8);
	header->cpu = take_u32(from);
	header->stack = take_u32(from);
	header->ticks = take_uint(from, 8);
	if (is_v6) {
		header->labels = take_u32(from);
	} else {
		header->event.activity = take_activity(from);
		take_bytes(from, GUID_SIZE);
	}
	header->event.payload = take_bytes(from, take_u32(from));

	size_t taken = (size_t)(from->at - start);

	if (size < taken)
		cursor_fail(from);
	take_bytes(from, size - taken);
	if (!is_v6)
		take_bytes(from, MIN(-size % 4, cursor_left(from)));
	return HAS_ALL;
}

static bool refers_to_nothing(struct trace *trace, const char *at, const char *what, uint64_t id)
{
	return damaged_at(trace, at, "an event refers to %s %" PRIu64 ", which is not defined",
			  what, id);
}

static inline bool find_kind(struct trace *trace, struct event *event, uint64_t id, const char *at)
{
	const struct event_kind **kind = id_table_find(&trace->metadata, id);

	if (!kind)
		return refers_to_nothing(trace, at, "metadata", id);
	event->kind = *kind;
	return true;
}

static bool apply_labels(struct trace *trace, struct event_header *header)
{
	const struct labels *labels = id_table_find(&trace->labels, header->labels);
	struct event *event = &header->event;

	event->activity = labels ? labels->activity : (struct activity){ 0 };
	if (header->labels == 0)
		return true;
	if (!labels)
		return refers_to_nothing(trace, header->start, "label list", header->labels);
	event->kind = labelled_kind(trace, event->kind, labels, header->start);
	return event->kind != NULL;
}

static bool apply_thread(struct trace *trace, struct event_header *header, bool is_v6)
{
	/* Before version 6, the processor is the writer's. */
	bool has_cpu = header->cpu != UINT32_MAX && (is_v6 || header->thread == header->writer);
	const struct thread *thread = is_v6 ? id_table_find(&trace->threads, header->thread) : NULL;

	if (is_v6 && (!thread || thread->era != trace->thread_era))
		return refers_to_nothing(trace, header->start, "thread", header->thread);
	header->event.pid = thread ? thread->pid : trace->info.pid;
	header->event.tid = thread ? thread->tid : header->thread;
	header->event.cpu = has_cpu ? header->cpu : ABSENT;
	return true;
}

/* A writer numbers its events from 1. A number that falls back is a new thread's, by an old id. */
static void check_sequence(struct trace *trace, struct event_header *header)
{
	struct thread *writer = add_thread(trace, header->writer);
	uint32_t skipped = header->sequence - writer->sequence - 1;

	if (skipped > INT32_MAX)
		skipped = header->sequence - 1;
	if (skipped > 0 && skipped <= INT32_MAX)
		report_loss(trace, writer, header->event.time_ns, skipped);
	header->writer_row = writer;
}

static void deliver(struct trace *trace, struct event *event, bool is_oldest)
{
	event->number = trace->totals.events++;
	trace->handlers.event(trace->handlers.context, event, is_oldest);
}

/* Looks up only what the flags say has changed. */
static bool resolve_event(struct trace *trace, struct event_header *header, unsigned flags,
			  bool is_v6)
{
	struct event *event = &header->event;

	if (flags & (HAS_METADATA | HAS_LABELS) &&
	    (!find_kind(trace, event, header->metadata, header->start) ||
	     (is_v6 && !apply_labels(trace, header))))
		return false;
	event->time_ns = reach_time(trace, header->ticks);
	if (!header->writer_row || flags & (HAS_THREAD | HAS_WRITER)) {
		if (!apply_thread(trace, header, is_v6))
			return false;
		check_sequence(trace, header);
	}
	header->writer_row->sequence = header->sequence;
	if (trace->handlers.wants_stacks) {
		const struct view *stack = id_table_find(&trace->stacks, header->stack);

		event->stack = stack ? *stack : (struct view){ 0 };
	}
	deliver(trace, event, flags & IS_OLDEST);
	return true;
}

static void read_nettrace_events(struct trace *trace, struct cursor from)
{
	bool is_v6 = trace->info.version >= 6;
	bool is_metadata = trace->block.type == BLOCK_METADATA;
	struct event_header header = { .start = from.at };
	uint64_t header_size = take_uint(&from, 2);
	bool is_compressed = take_uint(&from, 2) & BLOCK_IS_COMPRESSED;

	if (header_size < BLOCK_HEADER_SIZE)
		cursor_fail(&from);
	take_bytes(&from, header_size - 4);
	check_record(trace, &from, header.start, "a block's header");
	for (unsigned flags = HAS_ALL; from.at < from.end; flags = 0) {
		header.start = from.at;
		flags |= is_compressed ? take_compressed_event(&from, &header, is_v6)
				       : take_plain_event(&from, &header, is_v6);
		if (!check_record(trace, &from, header.start, "an event"))
			return;
		if (is_metadata ? !read_metadata(trace, header.event.payload)
				: !resolve_event(trace, &header, flags, is_v6))
			return;
	}
}

/* In NetPerf, metadata comes among the events, and each event has its own stack. */
static bool read_netperf_event(struct trace *trace, struct cursor *block)
{
	const char *start = block->at;
	struct cursor from = cursor_over(take_bytes(block, take_u32(block)));
	uint32_t metadata = take_u32(&from);
	struct event event = { .pid = trace->info.pid, .tid = take_u32(&from), .cpu = ABSENT };
	uint64_t ticks = take_uint(&from, 8);

	event.activity = take_activity(&from);
	take_bytes(&from, GUID_SIZE);
	event.payload = take_bytes(&from, take_u32(&from));

	struct view stack = take_bytes(&from, take_u32(&from));

	if (!check_record(trace, &from, start, "an event"))
		return false;
	if (metadata == 0)
		return read_metadata(trace, event.payload);
	if (!check_stack(trace, stack) || !find_kind(trace, &event, metadata, start))
		return false;
	if (trace->handlers.wants_stacks)
		event.stack = stack;
	event.time_ns = reach_time(trace, ticks);
	deliver(trace, &event, false);
	return true;
}

void read_events(struct trace *trace, struct cursor from)
{
	if (!trace->info.is_netperf) {
		read_nettrace_events(trace, from);
		return;
	}
	while (cursor_left(&from) > 0 && read_netperf_event(trace, &from))
		;
}
