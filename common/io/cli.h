/* One table per program drives parsing, --help and shell completion. */
#pragma once

#include "common/base/fail.h"
#include "common/io/cli_table.h"

#define PERFPIPE_VERSION "1.2.0"

/* Sets the options and returns the operands. Answers --help, --version and --list-options. */
struct cli_words cli_parse(const struct cli_program *program, int argc, char **argv);

/* Takes the first "--" and what follows it off the arguments. Returns those words, or NULL. */
char **cli_take_command(int *argc, char **argv);

/* The files to read: the operands after the first `skip`, or just "-" when there are none. */
struct cli_words cli_files(struct cli_words operands, size_t skip);

/* Closes standard output and returns `status`. Every main ends with this or with a caller of it. */
int cli_finish(int status);

/* Dies with the message and a pointer to --help. */
_Noreturn void cli_usage_error(const char *format, ...) PRINTF_LIKE(1);
