/* What a trace holds, and the handlers that are told of it. */
#pragma once

#include "cmd/nettrace-to-tsv/layout.h"
#include "common/dotnet/names.h"
#include "common/io/input.h"

/* A number that the trace does not give. */
#define ABSENT UINT64_MAX

struct trace_info {
	bool is_netperf;
	unsigned version;
	unsigned pointer_size;
	uint64_t start_filetime, pid, processors, sample_period_ns; /* each may be ABSENT */
};

/* The opcodes that begin and end an activity. */
enum { OPCODE_START = 1, OPCODE_STOP };

/* A GUID as it is stored. Zeros mean none. */
struct activity {
	uint64_t halves[2];
};

/* What events of one type have in common. A kind lasts as long as the program. */
struct event_kind {
	size_t number; /* 0, 1, 2... in the order of definition */
	struct view provider, name;
	uint32_t id, version;
	uint8_t opcode;
	struct layout layout;
};

/* The views are good only during the call that is given the event. */
struct event {
	int64_t time_ns;        /* since the start of the trace */
	uint64_t pid, tid, cpu; /* each may be ABSENT */
	const struct event_kind *kind;
	struct view payload;
	struct view stack; /* pointers, leaf first; empty unless stacks are wanted */
	struct activity activity;
	uint64_t number; /* 0, 1, 2... in the order of the file */
};

struct trace_totals {
	uint64_t events, lost;
	int64_t end_ns;
	const char *damage; /* "byte N: cause" if the reading stopped short, or NULL */
};

struct trace_handlers {
	void *context;
	bool wants_stacks;
	void (*start)(void *context, const struct trace_info *info);
	/* May give the kind another layout. */
	void (*define)(void *context, struct event_kind *kind);
	/* `is_oldest`: no event to come is older. */
	void (*event)(void *context, const struct event *event, bool is_oldest);
	/* No event to come is older than this. */
	void (*settle)(void *context, int64_t time_ns);
	/* A thread lost events at or before `where`, which has no kind. */
	void (*lose)(void *context, const struct event *where, uint64_t count);
	void (*end_block)(void *context, const struct trace_totals *so_far);
};
