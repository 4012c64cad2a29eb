#include "cmd/gc-filter/processes.h"

#include <inttypes.h>

#include "common/io/lines.h"

/* Those that have written a GC event. */
struct processes {
	MAP(struct tracker) trackers;
	struct tracker *current; /* of the last event, which is nearly always of the next too */
	uint64_t current_pid, collecting_pid;
	struct gc_reporter reporter;
};

static void add_event(struct processes *processes, struct events *in, uint64_t pid)
{
	if (!processes->current || pid != processes->current_pid)
		processes->current = MAP_ADD(processes->trackers, KEY_OF(pid),
					     (struct tracker){ .reporter = processes->reporter });
	processes->current_pid = pid;
	tracker_add(processes->current, in);
	if (!processes->current->has_gcs)
		return;
	if (processes->collecting_pid != ANY_PID && processes->collecting_pid != pid)
		die_at_line(in->table->input,
			    "processes %" PRIu64 " and %" PRIu64
			    " both have GCs; choose one with --pid",
			    processes->collecting_pid, pid);
	processes->collecting_pid = pid;
}

static void finish(struct processes *processes, const char *source)
{
	uint64_t incomplete = 0;
	bool has_whole_gcs = false;

	FOR_EACH (tracker, processes->trackers) {
		/* Counted first, since it is no fault if the trace stops during a GC. */
		incomplete += tracker->incomplete;
		has_whole_gcs |= tracker->has_whole_gcs;
		tracker_report(tracker);
	}
	if (!has_whole_gcs && (incomplete > 0 || processes->collecting_pid != ANY_PID))
		die("%s: the trace has GCs, but none with both its start and its end", source);
	if (incomplete > 0)
		warning("%s: left out %" PRIu64 " GC%s whose start or end is not in the trace",
			source, incomplete, incomplete == 1 ? "" : "s");
}

void read_gcs(struct events *in, const struct event_choice *choice, struct gc_reporter reporter)
{
	struct processes processes = { .collecting_pid = ANY_PID, .reporter = reporter };
	const char *source = events_source(in);

	while (events_next(in)) {
		if (event_is_mark(in, MARK_LOSS) && processes.current)
			tracker_skip_gap(processes.current);
		if (in->provider != PROVIDER_RUNTIME || !is_gc_event(in->id))
			continue;

		uint64_t pid = event_pid(in);

		if (choice_has_pid(choice, pid))
			add_event(&processes, in, pid);
	}
	if (!processes.current)
		die("%s: no GC events%s; record them with " RUNTIME_PROVIDER ":0x1:4", source,
		    choice->pid == ANY_PID ? "" : " from that process");
	finish(&processes, source);
}
