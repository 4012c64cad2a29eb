/* Follows a trace's events to the requests that they belong to. */
#pragma once

#include "cmd/span-explain/explanation.h"

#define SUBSET "waits" /* for nettrace-to-tsv --only */

/* Reads all the events, and writes a row for each request. */
void explain(struct explanation *result, struct events *given);
