/* Turns the text of `perf script` into sample rows on standard output. */
#pragma once

#include "cmd/perf-script-normalize/stack.h"
#include "common/io/input.h"

struct script_options {
	struct frame_style style;
	bool lone_id_is_pid;
	bool partial; /* skip lines that cannot be placed, with a warning */
};

/* Writes the header and a row per sample, and returns their number. Dies on bad text. */
uint64_t normalize_script(struct input *in, const struct script_options *options);
