/* Giving up with a message, and catching that where a failure must become data. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* In a function that is PRINTF_LIKE, formats its arguments into an array, cut to fit. */
#define FORMAT_ARGUMENTS(array, format)                             \
	do {                                                        \
		va_list arguments;                                  \
                                                                    \
		va_start(arguments, format);                        \
		vsnprintf(array, sizeof(array), format, arguments); \
		va_end(arguments);                                  \
	} while (0)

/* The exit statuses of diff(1). */
enum { EXIT_FINE = 0, EXIT_BAD_RESULT = 1, EXIT_TROUBLE = 2 };

/* The name that messages start with. cli_parse sets it. */
extern const char *program_name;

/* The status with which die exits: EXIT_TROUBLE, unless a program stands in for another tool. */
extern int trouble_status;

/* Prints "PROGRAM: message" on stderr. */
void warning(const char *format, ...) PRINTF_LIKE(1);

/* Prints "PROGRAM: message" on stderr, tells the next program, and exits. */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1);

/* As die, with ": " and the text of errno after the message. */
_Noreturn void die_errno(const char *format, ...) PRINTF_LIKE(1);

/* As die, but passes on `report`, an earlier program's "PROGRAM: message" read from `source`. */
_Noreturn void die_relaying(const char *source, const char *report);

/*
 * Runs work(context). Returns NULL if it returned. If it died, nothing is printed, and the result
 * is the message, good until the next failure. What work allocated is not freed, so hang it on
 * context. Attempts nest, and each thread has its own. They are for the edge of a program or a
 * thread, not for control flow.
 */
const char *attempt(void (*work)(void *context), void *context);

enum { MESSAGE_SIZE = 4096 };

/* A failure that attempt caught. */
struct failure {
	char source[MESSAGE_SIZE]; /* where an earlier program's failure was read; empty for our own
				    */
	char message[MESSAGE_SIZE];
};

/* Copy it to keep it across later attempts. */
const struct failure *last_failure(void);

/* Dies as if the failure had not been caught. */
_Noreturn void die_of(const struct failure *failure);

/* die_of(last_failure()). */
_Noreturn void die_again(void);

/* Sets how die tells the next program. `tell` gets "PROGRAM: message", at most once. */
void fail_set_reporter(void (*tell)(const char *report));
