/* The trace's header, and where each block starts and ends. */
#pragma once

#include "cmd/nettrace-to-tsv/reader.h"

void read_trace_header(struct trace *trace);

/* False at the end mark too. */
bool read_next_block(struct trace *trace);
