#include "common/base/fail.h"

#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* Nothing here allocates, since running out of memory is one of the failures. */
enum { REPORT_SIZE = MESSAGE_SIZE + 64 };

const char *program_name = "perfpipe";
int trouble_status = EXIT_TROUBLE;

static _Thread_local struct failure caught;
static _Thread_local jmp_buf *catcher;
static void (*reporter)(const char *report);

/* A control character from a file name must not start a new line or command a terminal. */
static const char *on_one_line(char *message)
{
	for (char *byte = message; *byte; byte++)
		if ((unsigned char)*byte < ' ')
			*byte = ' ';
	return message;
}

void warning(const char *format, ...)
{
	char message[MESSAGE_SIZE];

	FORMAT_ARGUMENTS(message, format);
	fprintf(stderr, "%s: %s\n", program_name, on_one_line(message));
}

/* `text` may be `kept` itself. */
static void keep(char kept[MESSAGE_SIZE], const char *text)
{
	size_t len = strnlen(text, MESSAGE_SIZE - 1);

	memmove(kept, text, len);
	kept[len] = '\0';
}

static void leave_attempt(const char *source, const char *message)
{
	if (!catcher)
		return;
	keep(caught.source, source);
	keep(caught.message, message);
	longjmp(*catcher, 1);
}

static _Noreturn void tell_and_exit(const char *report)
{
	void (*tell)(const char *) = reporter;

	reporter = NULL; /* telling can fail too */
	if (tell)
		tell(report);
	exit(trouble_status);
}

void die(const char *format, ...)
{
	char message[MESSAGE_SIZE], report[REPORT_SIZE];

	FORMAT_ARGUMENTS(message, format);
	leave_attempt("", on_one_line(message));
	snprintf(report, sizeof report, "%s: %s", program_name, message);
	fprintf(stderr, "%s\n", report);
	tell_and_exit(report);
}

void die_errno(const char *format, ...)
{
	const char *cause = strerror(errno);
	char message[MESSAGE_SIZE];

	FORMAT_ARGUMENTS(message, format);
	die("%s: %s", message, cause);
}

void die_relaying(const char *source, const char *report)
{
	leave_attempt(source, report);
	warning("%s: an earlier step failed: %s", source, report);
	tell_and_exit(report);
}

const char *attempt(void (*work)(void *context), void *context)
{
	jmp_buf *const outer = catcher;
	jmp_buf here;

	if (setjmp(here)) {
		catcher = outer;
		return caught.message;
	}
	catcher = &here;
	work(context);
	catcher = outer;
	return NULL;
}

const struct failure *last_failure(void)
{
	return &caught;
}

void die_of(const struct failure *failure)
{
	if (failure->source[0])
		die_relaying(failure->source, failure->message);
	die("%s", failure->message);
}

void die_again(void)
{
	die_of(&caught);
}

void fail_set_reporter(void (*tell)(const char *report))
{
	reporter = tell;
	catcher = NULL; /* a forked child must not return into its parent's attempt */
}
