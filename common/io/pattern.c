#include "common/io/pattern.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

#include "common/base/text.h"
#include "common/io/cli.h"

/* A search that reaches these has gone wrong; it takes a fraction of a second to get there. */
enum { MATCH_LIMIT = 50000000, FIRST_STACK = 32 << 10, LARGEST_STACK = 64 << 20 };
enum { LONG_SUBJECT = 1024, LONGEST_SEARCH_S = 2 };

/* Without UCP, the JIT of PCRE2 10.42 lets \S, \D and \W match no character beyond ASCII. */
#define UNICODE (PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF)

static const char *error_text(int error)
{
	static PCRE2_UCHAR text[160];

	pcre2_get_error_message(error, text, sizeof text);
	return (const char *)text;
}

static PCRE2_SPTR bytes_of(struct view view)
{
	return (PCRE2_SPTR)(view.at ? view.at : "");
}

static pcre2_code *compile(struct view source, uint32_t options)
{
	pcre2_compile_context *context = pcre2_compile_context_create(NULL);
	pcre2_code *code;
	PCRE2_SIZE offset;
	int error;

	if (!context)
		die("out of memory");
	pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF); /* so that $ matches before CRLF too */
	code = pcre2_compile(bytes_of(source), source.len, options | UNICODE, &error, &offset,
			     context);
	pcre2_compile_context_free(context);
	if (!code)
		die("bad pattern %s: %s at offset %zu", quoted(source), error_text(error), offset);
	pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* if it cannot, pcre2_match interprets */
	return code;
}

struct pattern *pattern_compile(struct view source, uint32_t options)
{
	pcre2_code *code = compile(source, options);
	struct pattern *pattern = allocate(1, sizeof *pattern);

	*pattern = (struct pattern){
		.source = view_dup(source),
		.code = code,
		.match = pcre2_match_data_create_from_pattern(code, NULL),
		.limits = pcre2_match_context_create(NULL),
		.stack = pcre2_jit_stack_create(FIRST_STACK, LARGEST_STACK, NULL),
	};
	if (!pattern->match || !pattern->limits)
		die("out of memory");
	pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
	pcre2_set_heap_limit(pattern->limits, LARGEST_STACK >> 10);
	pcre2_jit_stack_assign(pattern->limits, NULL, pattern->stack);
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
	free(pattern->source);
	free(pattern);
}

static int search(struct pattern *pattern, struct view subject, size_t from, uint32_t options)
{
	return pcre2_match(pattern->code, bytes_of(subject), subject.len, from, options,
			   pattern->match, pattern->limits);
}

static sigjmp_buf overdue;

static void give_up(int signal_number)
{
	(void)signal_number;
	siglongjmp(overdue, 1);
}

/*
 * PCRE2 limits the backtracking from each starting point, not their sum, so a search of a long
 * subject could take hours. The timer counts CPU time, so a busy machine does not set it off.
 */
static int search_against_time(struct pattern *pattern, struct view subject, size_t from,
			       uint32_t options)
{
	volatile int result = PCRE2_ERROR_MATCHLIMIT;
	struct sigaction old_action;
	sigset_t timer_signal, old_mask;

	sigemptyset(&timer_signal);
	sigaddset(&timer_signal, SIGVTALRM);
	sigaction(SIGVTALRM, &(struct sigaction){ .sa_handler = give_up }, &old_action);
	sigprocmask(SIG_UNBLOCK, &timer_signal, &old_mask);
	if (sigsetjmp(overdue, 0) == 0) {
		setitimer(ITIMER_VIRTUAL,
			  &(struct itimerval){ .it_value.tv_sec = LONGEST_SEARCH_S }, NULL);
		result = search(pattern, subject, from, options);
		setitimer(ITIMER_VIRTUAL, &(struct itimerval){ 0 }, NULL);
	}
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
	sigaction(SIGVTALRM, &old_action, NULL);
	return result;
}

int pattern_search(struct pattern *pattern, struct view subject, size_t from, uint32_t options)
{
	if (subject.len - from >= LONG_SUBJECT)
		return search_against_time(pattern, subject, from, options);
	return search(pattern, subject, from, options);
}

const char *pattern_trouble(const struct pattern *pattern, int error)
{
	static char text[400];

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
