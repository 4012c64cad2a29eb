/* Users' regular expressions: PCRE2 with JIT, on UTF-8 that may be invalid. */
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "common/base/view.h"

/* It holds its last match, so each thread needs its own. */
struct pattern {
	char *source;
	size_t source_len;
	uint32_t options, group_count;
	pcre2_code *code;
	bool has_jit, can_be_sliced;
	pcre2_code *watched; /* with callouts, for long subjects; NULL until one is met */
	pcre2_match_data *match;
	pcre2_match_context *limits;
	pcre2_jit_stack *stack;
};

/* `options` are more of PCRE2's, such as PCRE2_MULTILINE, or 0. Dies on a bad pattern. */
struct pattern *pattern_compile(struct view source, uint32_t options);
void pattern_free(struct pattern *pattern);

/* pcre2_match under our limits. Below PCRE2_ERROR_PARTIAL, see pattern_trouble. */
int pattern_search(struct pattern *pattern, struct view subject, size_t from, uint32_t options);

/* Why pattern_search gave `error`, naming the pattern. Good until the next call. */
const char *pattern_trouble(const struct pattern *pattern, int error);

/* Dies if the pattern backtracks too much. */
bool pattern_matches(struct pattern *pattern, struct view subject);

/* A group of the last match in `subject`; 0 is the whole. Zeroed if the group took no part. */
struct view pattern_group(const struct pattern *pattern, struct view subject, size_t group);

/* NULL if it has none. */
const char *pattern_group_name(const struct pattern *pattern, uint32_t group);
