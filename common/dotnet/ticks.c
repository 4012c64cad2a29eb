#include "common/dotnet/ticks.h"

enum { SAMPLE_EXTERNAL = 1, SAMPLE_MANAGED = 2 };

struct ticker {
	uint64_t tick;             /* the number of the latest */
	double time_ms, weight_ms; /* of that tick, for a process */
};

struct ticks ticks_start(struct events *in)
{
	uint64_t interval_ns = 1000000;

	payload_find_uint(&in->payload, VIEW("sample_period_ns"), &interval_ns);
	return (struct ticks){ .interval_ms = interval_ns > 0 ? (double)interval_ns / 1e6 : 1 };
}

static size_t place_of(struct ticks *ticks, uint64_t pid, uint64_t thread)
{
	uint64_t key[] = { pid, thread };
	struct ticker *ticker = MAP_ADD(ticks->of_thread, KEY_OF(key), (struct ticker){ 0 });

	return (size_t)(ticker - ticks->of_thread.at);
}

/* A thread without managed frames is passed over, so its own last sample may be much older. */
double sample_weight_ms(struct ticks *ticks, const struct events *in)
{
	size_t first = place_of(ticks, event_pid(in), 0);
	size_t second = place_of(ticks, event_pid(in), event_tid(in) + 1);
	struct ticker *process = &ticks->of_thread.at[first],
		      *thread = &ticks->of_thread.at[second];

	if (thread->tick == process->tick) {
		double time_ms = event_time_ms(in), gap_ms = time_ms - process->time_ms;

		process->weight_ms =
			process->tick++ > 0 && gap_ms > 0 ? gap_ms : ticks->interval_ms;
		process->time_ms = time_ms;
	}
	thread->tick = process->tick;
	return process->weight_ms;
}

const char *thread_state_name(struct events *in)
{
	uint64_t type = 0;

	payload_find_uint(&in->payload, VIEW("Type"), &type);
	return type == SAMPLE_MANAGED ? "managed" : type == SAMPLE_EXTERNAL ? "external" : "";
}
