#include <inttypes.h>

#include "cmd/nettrace-to-tsv/reader.h"
#include "common/base/number.h"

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
};

struct event_header {
	const char *start;
	uint64_t metadata, stack, labels; /* ids of rows */
	uint64_t thread, writer;          /* the sampler writes events about other threads */
	uint64_t ticks, payload_size;
	uint32_t sequence, cpu;
	bool is_oldest;
	struct activity activity;
	struct view payload;
};

int64_t reach_time(struct trace *trace, uint64_t ticks)
{
	int64_t elapsed = (int64_t)(ticks - trace->start_ticks);
	int64_t ns;

	if (!trace->ns_per_tick || __builtin_mul_overflow(elapsed, trace->ns_per_tick, &ns)) {
		int128 exact = (int128)elapsed * 1000000000 / trace->ticks_per_second;

		ns = (int64_t)MAX(MIN(exact, INT64_MAX), INT64_MIN);
	}
	trace->totals.end_ns = MAX(trace->totals.end_ns, ns);
	return ns;
}

static void take_compressed_event(struct cursor *from, struct event_header *header, bool is_v6)
{
	uint64_t flags = take_uint(from, 1);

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
	if (is_v6 && flags & HAS_LABELS)
		header->labels = take_varuint(from);
	if (!is_v6 && flags & HAS_ACTIVITY)
		header->activity = take_activity(from);
	if (!is_v6 && flags & HAS_RELATED_ACTIVITY)
		take_bytes(from, GUID_SIZE);
	header->is_oldest = flags & IS_OLDEST;
	if (flags & HAS_SIZE)
		header->payload_size = take_varuint(from);
	header->payload = take_bytes(from, header->payload_size);
}

/*
 * The top bit of the metadata id means "sorted" in the specification and the opposite in the
 * runtime, so it is trusted for neither. Writers also differ on whether the size counts padding.
 */
static void take_plain_event(struct cursor *from, struct event_header *header, bool is_v6)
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
		header->activity = take_activity(from);
		take_bytes(from, GUID_SIZE);
	}
	header->payload = take_bytes(from, take_u32(from));

	size_t taken = (size_t)(from->at - start);

	if (size < taken)
		cursor_fail(from);
	take_bytes(from, size - taken);
	if (!is_v6)
		take_bytes(from, MIN(-size % 4, cursor_left(from)));
}

static inline const struct event_kind *find_kind(struct trace *trace, uint64_t id, const char *at)
{
	const struct event_kind **kind = id_table_find(&trace->metadata, id);

	if (!kind)
		damaged_at(trace, at,
			   "an event refers to metadata %" PRIu64 ", which is not defined", id);
	return *kind;
}

static void apply_labels(struct trace *trace, struct event *event, uint64_t id, const char *at)
{
	const struct labels *labels = id_table_find(&trace->labels, id);

	if (!labels)
		damaged_at(trace, at,
			   "an event refers to labels %" PRIu64 ", which are not defined", id);
	event->activity = labels->activity;
	event->kind = labelled_kind(trace, event->kind, labels, at);
}

static void apply_thread(struct trace *trace, struct event *event, uint64_t index, const char *at)
{
	const struct thread *thread = id_table_find(&trace->threads, index);

	if (!thread || thread->era != trace->thread_era)
		damaged_at(trace, at, "an event refers to thread %" PRIu64 ", which is not defined",
			   index);
	event->pid = thread->pid;
	event->tid = thread->tid;
}

/* Each writer numbers its events from 1. A number that falls back is a new thread's, by an old id.
 */
static inline void check_sequence(struct trace *trace, const struct event_header *header,
				  int64_t time_ns)
{
	struct thread *writer = id_table_find(&trace->threads, header->writer);

	if (!writer)
		writer = add_thread(trace, header->writer, header->start);

	uint32_t skipped = header->sequence - writer->sequence - 1;

	if (skipped > INT32_MAX)
		skipped = header->sequence - 1;
	if (skipped > 0 && skipped <= INT32_MAX)
		report_loss(trace, writer, time_ns, skipped);
	writer->sequence = header->sequence;
}

static void deliver(struct trace *trace, const struct event *event, bool is_oldest)
{
	trace->totals.events++;
	trace->handlers.event(trace->handlers.context, event, is_oldest);
}

static void resolve_event(struct trace *trace, const struct event_header *header, bool is_v6)
{
	/* Before version 6, the processor is the writer's. */
	bool has_cpu = header->cpu != UINT32_MAX && (is_v6 || header->thread == header->writer);
	struct event event = {
		.kind = find_kind(trace, header->metadata, header->start),
		.time_ns = reach_time(trace, header->ticks),
		.pid = trace->info.pid,
		.tid = header->thread,
		.cpu = has_cpu ? header->cpu : ABSENT,
		.payload = header->payload,
		.activity = header->activity,
	};

	if (is_v6)
		apply_thread(trace, &event, header->thread, header->start);
	if (header->labels)
		apply_labels(trace, &event, header->labels, header->start);
	if (trace->handlers.wants_stacks) {
		const struct view *stack = id_table_find(&trace->stacks, header->stack);

		if (stack)
			event.stack = *stack;
	}
	check_sequence(trace, header, event.time_ns);
	deliver(trace, &event, header->is_oldest);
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
	while (cursor_left(&from) > 0) {
		header.start = from.at;
		if (is_compressed)
			take_compressed_event(&from, &header, is_v6);
		else
			take_plain_event(&from, &header, is_v6);
		check_record(trace, &from, header.start, "an event");
		if (is_metadata)
			read_metadata(trace, header.payload);
		else
			resolve_event(trace, &header, is_v6);
	}
}

/* In NetPerf, metadata comes among the events, and each event has its own stack. */
static void read_netperf_event(struct trace *trace, struct cursor *block)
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

	check_record(trace, &from, start, "an event");
	if (metadata == 0) {
		read_metadata(trace, event.payload);
		return;
	}
	check_stack(trace, stack);
	if (trace->handlers.wants_stacks)
		event.stack = stack;
	event.kind = find_kind(trace, metadata, start);
	event.time_ns = reach_time(trace, ticks);
	deliver(trace, &event, false);
}

void read_events(struct trace *trace, struct cursor from)
{
	if (!trace->info.is_netperf) {
		read_nettrace_events(trace, from);
		return;
	}
	while (cursor_left(&from) > 0)
		read_netperf_event(trace, &from);
}
