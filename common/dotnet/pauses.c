#include "common/dotnet/pauses.h"

struct pause_clock {
	double ended_ms; /* the sum of the pauses that are over */
	double since_ms;
	uint64_t tid; /* the sample profiler also suspends and restarts, on a thread of its own */
	bool is_running;
};

void pauses_add(struct pauses *pauses, struct events *in)
{
	if (in->id != GC_SUSPEND_BEGIN && in->id != GC_RESTART_END)
		return;

	uint64_t pid = event_pid(in);
	struct pause_clock *clock = MAP_ADD(pauses->clocks, KEY_OF(pid), (struct pause_clock){ 0 });
	double time_ms = event_time_ms(in);

	if (in->id == GC_SUSPEND_BEGIN) {
		uint64_t reason = payload_uint(&in->payload, VIEW("Reason"));

		if (reason != SUSPEND_FOR_GC && reason != SUSPEND_FOR_GC_PREP)
			return;
		/* A thread may ask for the next pause before another has ended the last. */
		if (!clock->is_running)
			clock->since_ms = time_ms;
		clock->tid = event_tid(in);
		clock->is_running = true;
	} else if (clock->is_running && clock->tid == event_tid(in)) {
		clock->ended_ms += time_ms - clock->since_ms;
		clock->is_running = false;
	}
}

double paused_ms(const struct pauses *pauses, uint64_t pid, double time_ms)
{
	const struct pause_clock *clock = MAP_FIND(pauses->clocks, KEY_OF(pid));

	if (!clock)
		return 0;
	return clock->ended_ms + (clock->is_running ? time_ms - clock->since_ms : 0);
}
