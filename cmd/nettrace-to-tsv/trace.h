/* Reading an EventPipe trace, in the order of the file: NetPerf 3 and NetTrace 4, 5 and 6. */
#pragma once

#include "cmd/nettrace-to-tsv/event.h"

/* Reads to the end or to the first damage. Dies if the input does not start as a trace we know. */
struct trace_totals trace_read(struct input *in, const struct trace_handlers *handlers);
