#pragma once

#include "common/dotnet/events.h"

/* Reads all the events, and writes the table. */
void write_spans(struct events *in, const struct event_choice *choice);
