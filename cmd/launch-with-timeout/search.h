/*
 * Looking for a job's patterns in all of its output, in bounded memory. The output is searched in
 * windows that overlap, so the answer does not depend on how it was written or read.
 */
#pragma once

#include "cmd/launch-with-timeout/job.h"

enum { SEARCH_LONGEST_MATCH = 64 << 10 };

/* What has been found in stdout and stderr together. */
struct findings {
	struct pattern *const *patterns; /* the job's */
	bool found[CHECK_COUNT];
	struct buf line[CHECK_COUNT]; /* around the first match */
};

/* One stream's window. It starts zeroed but for `findings`, and ends with buf_free(&window). */
struct search {
	struct findings *findings;
	struct buf window;
	size_t mended; /* the bytes before it are valid UTF-8 */
	size_t start;  /* the bytes before it have been searched, and are kept for lookbehind */
};

/* Both die if a pattern backtracks too much. */
void search_add(struct search *search, struct view bytes);
void search_finish(struct search *search);

/* Whether a pattern has yet to match. */
bool findings_are_wanted(const struct findings *findings);

void findings_free(struct findings *findings);
