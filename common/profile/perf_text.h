/* Reads the text of `perf script`; a large file, on several threads. */
#pragma once

#include "common/io/output.h"
#include "common/profile/perf_script.h"

/* Each thread has a receiver for the samples of one piece of the text after another. */
struct sample_sink {
	void *context;
	void *(*start)(void *context, struct output *out); /* see struct ordered_work */
	void (*add)(void *receiver, const struct perf_sample *sample);
	void (*commit)(
		void *receiver);      /* or NULL; one at a time, in order: what was added counts */
	void (*stop)(void *receiver); /* frees it, with all that was not committed */
};

/* Returns the number of samples. Dies on bad text, and warns of what is missing from it. */
uint64_t read_perf_text(struct input *in, const struct script_options *options,
			struct sample_sink sink);
