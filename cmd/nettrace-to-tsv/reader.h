/*
 * What the parts of the trace reader share; others use trace.h. The formats are described in
 * microsoft/perfview, under src/TraceEvent/EventPipe: NetPerfFormat.md, NetTraceFormat_v5.md and
 * NetTraceFormat.md.
 */
#pragma once

#include "cmd/nettrace-to-tsv/cursor.h"
#include "cmd/nettrace-to-tsv/event.h"
#include "cmd/nettrace-to-tsv/id_table.h"

/* nettrace-to-tsv(1) states these. */
enum {
	MAX_BLOCK = 16 << 20,
	MAX_NESTING = 64,
	MAX_KINDS = 100000,
	MAX_DESCRIPTION = 128 << 10, /* of one kind */
	MAX_STACK = 1 << 20,
};

/* Numbered as in NetTrace 6. */
enum block_type {
	BLOCK_END,
	BLOCK_TRACE,
	BLOCK_EVENTS,
	BLOCK_METADATA,
	BLOCK_SEQUENCE_POINT,
	BLOCK_STACKS,
	BLOCK_THREADS,
	BLOCK_REMOVED_THREADS,
	BLOCK_LABELS,
	BLOCK_UNKNOWN,
};

struct block {
	enum block_type type;
	struct view bytes; /* good until the next block */
	uint64_t offset;   /* of those bytes */
	bool is_cut;       /* the input ends inside them */
};

struct thread {
	uint64_t pid, tid;
	uint32_t sequence; /* of the last event that it is known to have written */
	uint64_t era;      /* in which a thread block described it, or 0 */
};

struct labels {
	uint64_t version, opcode; /* each overrides the metadata's, unless ABSENT */
	struct activity activity;
};

struct trace {
	struct input *in;
	struct trace_handlers handlers;
	struct trace_info info;
	struct trace_totals totals;
	uint64_t start_ticks, ticks_per_second;
	int64_t ns_per_tick; /* 0 unless whole */
	struct block block;
	struct buf damage; /* "byte N: cause" of the first, which ends the reading */

	struct id_table metadata;             /* of const struct event_kind * */
	MAP(const struct event_kind *) kinds; /* by what each was made from */
	struct arena kind_memory;
	struct buf name; /* scratch */

	struct id_table threads; /* of struct thread; by index in NetTrace 6, else by id */
	uint64_t thread_era;     /* a sequence point may start a new one */
	struct id_table stacks;  /* of struct view */
	struct id_table labels;  /* of struct labels */
};

/*
 * Each of these notes damage, unless some has been noted already, and returns false.
 * `place` lies in the current block. A part that returns false or NULL has called one.
 */
bool damaged_at_offset(struct trace *trace, uint64_t offset, const char *format, ...)
	PRINTF_LIKE(3);
#define damaged_at(trace, place, ...)                                                            \
	damaged_at_offset(trace,                                                                 \
			  (trace)->block.offset + (uint64_t)((place) - (trace)->block.bytes.at), \
			  __VA_ARGS__)
bool damaged_by_cut(struct trace *trace);
bool damaged_record(struct trace *trace, const char *at, const char *what);

static inline bool is_damaged(const struct trace *trace)
{
	return trace->damage.len > 0;
}

/* False if the record that starts at `at` was malformed or ran out of bytes. */
static inline bool check_record(struct trace *trace, const struct cursor *from, const char *at,
				const char *what)
{
	return __builtin_expect(!from->failed, 1) || damaged_record(trace, at, what);
}

static inline struct activity take_activity(struct cursor *from)
{
	struct activity activity;

	activity.halves[0] = take_uint(from, 8);
	activity.halves[1] = take_uint(from, 8);
	return activity;
}

/* Nanoseconds since the start of the trace, which is now known to last that long. */
int64_t reach_time(struct trace *trace, uint64_t ticks);
