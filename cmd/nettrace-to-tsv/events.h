/* The headers of events. */
#pragma once

#include "cmd/nettrace-to-tsv/reader.h"

void read_events(struct trace *trace, struct cursor from);
