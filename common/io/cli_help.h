/* The option table as text on standard output, for people and for completion scripts. */
#pragma once

#include "common/io/cli_table.h"

/* `options` are the program's own and the standard ones, ended by { 0 }. */
void cli_print_help(const struct cli_program *program, const struct cli_option *options);

/* TSV with the columns `option letter argument choices help`. */
void cli_print_options(const struct cli_option *options);
