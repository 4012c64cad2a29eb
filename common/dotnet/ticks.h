/* The runtime's sampler. It looks at all threads in turn, and on a busy machine it comes late. */
#pragma once

#include "common/dotnet/events.h"

struct ticks {
	double interval_ms;           /* that was asked for */
	MAP(struct ticker) of_thread; /* a process's own is at thread 0 */
};

/* Call it at TraceStart. */
struct ticks ticks_start(struct events *in);

/* The time that a ThreadSample stands for: that since the sampler last came by. */
double sample_weight_ms(struct ticks *ticks, const struct events *in);

/* "managed", "external" or, if the sample does not say, "". */
const char *thread_state_name(struct events *in);
