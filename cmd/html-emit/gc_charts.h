/* The figures of each run of GCs, and the places for its charts. */
#pragma once

#include "cmd/html-emit/gcs.h"

/* Reorders the pauses. */
void gc_charts_add(struct buf *to, struct gcs *gcs);
