/*
 * PCRE2 limits the backtracking from each starting point, not their sum, so a search of a long
 * line can still take hours. The watchdog ends the program when one search takes seconds.
 */
#pragma once

#include "common/io/input.h"
#include "common/io/pattern.h"

void watchdog_start(void);

/* pattern_search in the current line of `in`. Dies, naming that line, if it takes too long. */
int watched_search(struct pattern *pattern, const struct input *in, struct view line, size_t from);
