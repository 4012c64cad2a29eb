#include "common/dotnet/pauses.h"

struct pause_clock {
	double ended_ms; /* the sum of the pauses that are over */
	double since_ms;
	uint64_t tid; /* the sample profiler also suspends and restarts, on a thread of its own */
	bool is_running;
};

static struct pause_clock *clock_of(struct pauses *pauses, uint64_t pid)
{
	size_t number = intern_add(&pauses->pids, KEY_OF(pid));

	if (number == pauses->clocks.len)
		ARRAY_PUSH(pauses->clocks, (struct pause_clock){ 0 });
	return &pauses->clocks.at[number];
}

void pauses_add(struct pauses *pauses, struct events *in)
{
	if (in->id != GC_SUSPEND_BEGIN && in->id != GC_RESTART_END)
		return;

	struct pause_clock *clock = clock_of(pauses, event_pid(in));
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
	size_t number = intern_find(&pauses->pids, KEY_OF(pid));

	if (number == NOT_FOUND)
		return 0;

	const struct pause_clock *clock = &pauses->clocks.at[number];

	return clock->ended_ms + (clock->is_running ? time_ms - clock->since_ms : 0);
}
