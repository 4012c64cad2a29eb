/* A trace may hold several processes, whose GCs must not be mixed. */
#pragma once

#include "cmd/gc-filter/tracker.h"

/*
 * Reads all the events. Dies unless a chosen process has GC events, at most one has GCs, and, if
 * there are GCs, one of them is whole.
 */
void read_gcs(struct events *in, const struct event_choice *choice, struct gc_reporter reporter);
