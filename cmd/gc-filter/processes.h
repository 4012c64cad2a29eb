/* A trace may hold several processes, whose GCs must not be mixed. */
#pragma once

#include "cmd/gc-filter/tracker.h"

/* Reads all the events. Dies unless a chosen process has GC events, and at most one has GCs. */
void read_gcs(struct events *in, const struct event_choice *choice, gc_reporter *report);
