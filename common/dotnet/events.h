/* Reading the events stream that nettrace-to-tsv writes: one whole trace, from start to end. */
#pragma once

#include <math.h>

#include "common/dotnet/conversion.h"
#include "common/dotnet/names.h"
#include "common/pipe/tsv_reader.h"
#include "common/stream/payload.h"

enum provider {
	PROVIDER_OTHER,
	PROVIDER_RUNTIME,
	PROVIDER_RUNDOWN,
	PROVIDER_SAMPLER,
	PROVIDER_EVENTPIPE,
	PROVIDER_UNIVERSAL_SYSTEM,
	PROVIDER_UNIVERSAL_EVENTS,
	PROVIDER_PERFPIPE,
};

/* The current event is good until the next one is read. */
struct events {
	struct tsv_reader *table;
	struct {
		size_t time_ms, pid, tid, provider, event, id, payload;
		size_t activity, opcode; /* NOT_FOUND, and so empty, in the events of version 1.0 */
	} column;
	enum provider provider;
	uint64_t id; /* 0 for perfpipe's own events */
	struct payload payload;

	uint64_t lost;        /* events so far */
	double end_ms;        /* when the recording ended, before any rundown; known at the end */
	bool is_cut;          /* or damaged; known at the end */
	bool is_partial_file; /* those two may be set, and the trace is not live */

	struct conversion conversion;
	struct input *own_input;
};

/* What --from, --to and --pid ask for. It starts as { EVERY_EVENT }. */
struct event_choice {
	double from_ms, to_ms;
	uint64_t pid;
};

#define ANY_PID UINT64_MAX
#define EVERY_EVENT .from_ms = -INFINITY, .to_ms = INFINITY, .pid = ANY_PID

static inline void choice_check(const struct event_choice *choice)
{
	if (choice->from_ms > choice->to_ms)
		cli_usage_error("--from is later than --to");
}

static inline bool choice_has_time(const struct event_choice *choice, double time_ms)
{
	return time_ms >= choice->from_ms && time_ms <= choice->to_ms;
}

static inline bool choice_has_pid(const struct event_choice *choice, uint64_t pid)
{
	return choice->pid == ANY_PID || pid == choice->pid;
}

/* The entry for --partial in the options of a program that reads events. */
#define PARTIAL_OPTION(request)                                                                \
	{                                                                                      \
		"partial", 0, NULL, "only warn if a trace is cut, damaged or has lost events", \
			CLI_FLAG(&(request).partial)                                           \
	}

/*
 * Reads up to TraceStart. The file, or "-", holds events or a trace, for which nettrace-to-tsv is
 * run. Events that were written for another subset are refused.
 */
struct events events_open(const char *path, struct event_request request);

/* Takes only events. The input stays the caller's, to close after events_close. */
struct events events_open_input(struct input *input, const char *subset);

void events_close(struct events *in);

/* The file's name, for messages. */
static inline const char *events_source(const struct events *in)
{
	return in->table->input->name;
}

/* Moves to the next event. False after TraceEnd; dies if the input ends without one. */
bool events_next(struct events *in);

static inline struct view event_name(const struct events *in)
{
	return tsv_cell(in->table, in->column.event);
}

static inline struct view event_provider(const struct events *in)
{
	return tsv_cell(in->table, in->column.provider);
}

static inline struct view event_activity(const struct events *in)
{
	return tsv_cell(in->table, in->column.activity);
}

/* Whether this is perfpipe's own event of that name. */
static inline bool event_is_mark(const struct events *in, const char *name)
{
	return in->provider == PROVIDER_PERFPIPE && view_is(event_name(in), name);
}

double event_time_ms(const struct events *in);

/* 0 where the trace does not say. */
uint64_t event_pid(const struct events *in);
uint64_t event_tid(const struct events *in);
