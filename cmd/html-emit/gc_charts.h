/* The figures and charts of a page about GCs. */
#pragma once

#include "cmd/html-emit/gcs.h"

/* Reorders the GCs. */
void gc_charts_add(struct buf *to, struct gcs *gcs);
