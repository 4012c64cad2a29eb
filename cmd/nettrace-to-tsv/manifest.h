/* The names and layouts that the runtime leaves out of its traces, from layouts.txt. */
#pragma once

#include "cmd/nettrace-to-tsv/event.h"

/* If the table lists the kind's provider and id, sets its name and, for its version, its layout. */
void manifest_describe(struct event_kind *kind, unsigned pointer_size, struct arena *arena);
