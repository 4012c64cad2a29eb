/* Matching text with the patterns of a format, and taking the groups of the latest match. */
#pragma once

#include "common/base/view.h"

/* No tool's own lines come near this length, and a longer one could make a search slow. */
enum { LONGEST_SUBJECT = 16 << 10 };

/* `regex` must not change: it is compiled once, and known again by its address. */
bool text_matches(struct view text, const char *regex);

/* A named group; empty if it took no part or the pattern has none. */
struct view captured(const char *name);

/* A copy of it that lasts as the results do. */
struct view kept(const char *name);

/* The same as a number, with a point or a comma before any decimals. Dies if it is not one. */
double captured_real(const char *name);

/* A number and its unit as nanoseconds. */
double captured_time(const char *number, const char *unit);

/* Frees the compiled patterns. */
void forget_patterns(void);
