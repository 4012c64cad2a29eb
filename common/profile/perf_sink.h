/* Sums the samples of `perf script` text. */
#pragma once

#include "common/profile/builder.h"

/* Dies on bad text, and on text without samples. */
void add_perf_text(struct builder *builder, struct input *in);
