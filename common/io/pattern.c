#include "common/io/pattern.h"

#include <stdio.h>

#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/io/cli.h"

/* A search that reaches these has gone wrong; it takes a fraction of a second to get there. */
enum { MATCH_LIMIT = 50000000, FIRST_STACK = 32 << 10, LARGEST_STACK = 64 << 20 };
enum { LONG_SUBJECT = 1024, LONGEST_SEARCH_S = 2 };
enum { SLICE_STARTS = 4096, SLICE_BYTES = 1 << 30, SLICE_MATCH_LIMIT = 1000 };

/* Without UCP, the JIT of PCRE2 10.42 lets \S, \D and \W match no character beyond ASCII. */
#define UNICODE (PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF)

static const char *error_text(int error)
{
	static _Thread_local PCRE2_UCHAR text[160];

	pcre2_get_error_message(error, text, sizeof text);
	return (const char *)text;
}

static PCRE2_SPTR bytes_of(struct view view)
{
	return (PCRE2_SPTR)(view.at ? view.at : "");
}

static pcre2_code *compile(struct view source, uint32_t options)
{
	pcre2_compile_context *context = checked(pcre2_compile_context_create(NULL));
	pcre2_code *code;
	PCRE2_SIZE offset;
	int error;

	pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF); /* so that $ matches before CRLF too */
	code = pcre2_compile(bytes_of(source), source.len, options | UNICODE, &error, &offset,
			     context);
	pcre2_compile_context_free(context);
	if (!code)
		die("bad pattern %s: %s at offset %zu", quoted(source), error_text(error), offset);
	pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* if it cannot, pcre2_match interprets */
	return code;
}

/* Not if it starts only at the search's or a line's start, or if one start bears on the next. */
static bool can_be_sliced(const pcre2_code *code, struct view source)
{
	enum { STARTS_A_LINE = 2 };
	uint32_t options, first;

	pcre2_pattern_info(code, PCRE2_INFO_ALLOPTIONS, &options);
	pcre2_pattern_info(code, PCRE2_INFO_FIRSTCODETYPE, &first);
	return !(options & PCRE2_ANCHORED) && first != STARTS_A_LINE && !view_find(source, "(*") &&
	       !view_find(source, "\\G");
}

struct pattern *pattern_compile(struct view source, uint32_t options)
{
	pcre2_code *code = compile(source, options | PCRE2_USE_OFFSET_LIMIT);
	struct pattern *pattern = allocate(1, sizeof *pattern);
	size_t jit_size = 0;

	*pattern = (struct pattern){
		.source = view_dup(source),
		.source_len = source.len,
		.options = options,
		.code = code,
		.match = checked(pcre2_match_data_create_from_pattern(code, NULL)),
		.limits = checked(pcre2_match_context_create(NULL)),
	};
	pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &pattern->group_count);
	pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &jit_size);
	pattern->has_jit = jit_size > 0;
	pattern->can_be_sliced = pattern->has_jit && can_be_sliced(code, source);
	pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
	pcre2_set_heap_limit(pattern->limits, LARGEST_STACK >> 10);
	return pattern;
}

void pattern_free(struct pattern *pattern)
{
	if (!pattern)
		return;
	pcre2_jit_stack_free(pattern->stack);
	pcre2_match_context_free(pattern->limits);
	pcre2_match_data_free(pattern->match);
	pcre2_code_free(pattern->code);
	pcre2_code_free(pattern->watched);
	free(pattern->source);
	free(pattern);
}

/* One search of a long subject. It starts zeroed. */
struct watch {
	double tick_s;     /* of the coarse clock, at the last look */
	double deadline_s; /* in CPU time, so that a busy machine does not set it off */
};

/* CPU time takes a system call, so it is read only when the coarse clock has moved. */
static bool is_overdue(struct watch *watch)
{
	double last_tick_s = watch->tick_s;

	watch->tick_s = read_clock(CLOCK_MONOTONIC_COARSE);
	if (last_tick_s == 0 || watch->tick_s == last_tick_s)
		return false;
	if (watch->deadline_s == 0)
		watch->deadline_s = read_clock(CLOCK_THREAD_CPUTIME_ID) + LONGEST_SEARCH_S;
	return read_clock(CLOCK_THREAD_CPUTIME_ID) > watch->deadline_s;
}

static int check_time(pcre2_callout_block *callout, void *watch)
{
	(void)callout;
	return is_overdue(watch) ? PCRE2_ERROR_MATCHLIMIT : 0;
}

/* Tries a few starting points at a time, with little backtracking, and moves *from past them. */
static int search_in_slices(struct pattern *pattern, struct view subject, size_t *from,
			    uint32_t options, struct watch *watch)
{
	size_t starts = MAX(MIN(SLICE_STARTS, SLICE_BYTES / subject.len), 4);
	int result = PCRE2_ERROR_MATCHLIMIT;

	pcre2_set_match_limit(pattern->limits, SLICE_MATCH_LIMIT);
	while (!is_overdue(watch)) {
		size_t next = utf8_first(subject, *from + starts).len;

		pcre2_set_offset_limit(pattern->limits,
				       next < subject.len ? next - 1 : PCRE2_UNSET);
		result = pcre2_match(pattern->code, bytes_of(subject), subject.len, *from, options,
				     pattern->match, pattern->limits);
		if (result != PCRE2_ERROR_NOMATCH || next == subject.len)
			break;
		result = PCRE2_ERROR_MATCHLIMIT;
		*from = next;
	}
	pcre2_set_offset_limit(pattern->limits, PCRE2_UNSET);
	pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
	return result;
}

/*
 * PCRE2 limits the backtracking from each starting point, not their sum, so a search of a long
 * subject could take hours. Slices keep that in hand at full speed. Where they cannot, a form of
 * the pattern that calls out at every step does, which is many times slower.
 */
static int search_against_time(struct pattern *pattern, struct view subject, size_t from,
			       uint32_t options)
{
	struct view source = { pattern->source, pattern->source_len };
	struct watch watch = { 0 };
	int result = PCRE2_ERROR_MATCHLIMIT;

	if (pattern->can_be_sliced)
		result = search_in_slices(pattern, subject, &from, options, &watch);
	if (result != PCRE2_ERROR_MATCHLIMIT)
		return result;
	if (!pattern->watched)
		pattern->watched = compile(source, pattern->options | PCRE2_AUTO_CALLOUT);
	pcre2_set_callout(pattern->limits, check_time, &watch);
	result = pcre2_match(pattern->watched, bytes_of(subject), subject.len, from, options,
			     pattern->match, pattern->limits);
	pcre2_set_callout(pattern->limits, NULL, NULL);
	return result;
}

static inline int search(struct pattern *pattern, struct view subject, size_t from,
			 uint32_t options)
{
	if (subject.len - from >= LONG_SUBJECT)
		return search_against_time(pattern, subject, from, options);
	/* The direct way to the JIT skips checks that cost as much as a short search. */
	return (pattern->has_jit && options == 0 ? pcre2_jit_match : pcre2_match)(
		pattern->code, bytes_of(subject), subject.len, from, options, pattern->match,
		pattern->limits);
}

/* Few searches outgrow the JIT's own small stack, and a program may have many patterns. */
int pattern_search(struct pattern *pattern, struct view subject, size_t from, uint32_t options)
{
	int result = search(pattern, subject, from, options);

	if (result != PCRE2_ERROR_JIT_STACKLIMIT || pattern->stack)
		return result;
	pattern->stack = checked(pcre2_jit_stack_create(FIRST_STACK, LARGEST_STACK, NULL));
	pcre2_jit_stack_assign(pattern->limits, NULL, pattern->stack);
	return pattern_search(pattern, subject, from, options);
}

const char *pattern_trouble(const struct pattern *pattern, int error)
{
	static _Thread_local char text[400];

	snprintf(text, sizeof text, "the pattern %s backtracks too much (%s)",
		 quoted(view_of(pattern->source)), error_text(error));
	return text;
}

bool pattern_matches(struct pattern *pattern, struct view subject)
{
	int result = pattern_search(pattern, subject, 0, 0);

	if (result < PCRE2_ERROR_PARTIAL)
		die("%s on %s", pattern_trouble(pattern, result), quoted(subject));
	return result >= 0;
}

struct view pattern_group(const struct pattern *pattern, struct view subject, size_t group)
{
	const PCRE2_SIZE *span = pcre2_get_ovector_pointer(pattern->match) + 2 * group;

	if (span[0] == PCRE2_UNSET || span[0] > span[1])
		return (struct view){ 0 };
	return (struct view){ (const char *)bytes_of(subject) + span[0], span[1] - span[0] };
}

/* Here, not with the other setters, so that only programs with patterns link PCRE2. */
void cli_set_pattern(const struct cli_option *option, const char *value)
{
	*option->to.pattern = pattern_compile(view_of(value), 0);
}

/* An entry of PCRE2's name table is a group's number, in two bytes, and then its name. */
const char *pattern_group_name(const struct pattern *pattern, uint32_t group)
{
	const unsigned char *entry;
	uint32_t count, size;

	pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, &entry);
	pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMECOUNT, &count);
	pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMEENTRYSIZE, &size);
	for (; count > 0; count--, entry += size)
		if (entry[0] * 256U + entry[1] == group)
			return (const char *)entry + 2;
	return NULL;
}
