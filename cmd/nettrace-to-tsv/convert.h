/* From a trace to rows: read, select, sort, write. */
#pragma once

#include "cmd/nettrace-to-tsv/settings.h"
#include "common/io/input.h"

/* Writes to standard_output. A trace that is damaged or has lost events ends in die or a warning.
 */
void convert(struct input *in, const struct settings *settings);
