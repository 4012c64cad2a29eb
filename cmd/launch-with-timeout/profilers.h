/* The profilers that `--trace auto` chooses from, and how each is switched on. */
#pragma once

#include "cmd/launch-with-timeout/environment.h"
#include "common/proc/process.h"

enum subject { OF_TIME, OF_ALLOCATIONS, OF_WAITS };

/* What profilers are asked for, and what they may change. Text lasts as long as the arena. */
struct recording {
	const char *folder; /* absolute, since the job may change its own */
	enum subject subject;
	unsigned hertz;
	struct environment *env;
	word_list *words;
	struct arena arena;
};

struct profiler {
	const char *name, *runtime;
	const char *mark; /* in the names of its files */
	void (*prepare)(struct recording *recording);
	bool has_allocations, has_waits;
	bool runs_alone;     /* it would disturb other runtimes, so `auto` must choose it first */
	const char *program; /* that the job runs under, or NULL */
	const char *package; /* what to install, if the runtime does not bring it */
};

enum { EVENTPIPE, JFR, V8, PPROF, PY_SPY, GO, DWARF, CALLGRIND, PROFILER_COUNT };

extern const struct profiler profilers[PROFILER_COUNT];

/* Each is NULL if there is none. */
const struct profiler *profiler_named(struct view name);
const struct profiler *profiler_of_file(struct view name);

bool profiler_uses_perf(const struct profiler *profiler);
bool profiler_records(const struct profiler *profiler, enum subject subject);
bool profiler_is_installed(const struct profiler *profiler);
const char *subject_name(enum subject subject);

void set_eventpipe_variables(struct recording *recording, struct view providers);

/* So that perf can name .NET frames. */
void set_perf_map_variables(struct environment *env);

char *recording_format(struct recording *recording, const char *format, ...) PRINTF_LIKE(2);

/* Removes the scripts and settings that profilers needed in the folder. */
void recording_remove_aids(struct recording *recording);
