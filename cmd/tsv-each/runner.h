/* Running the script for several rows at a time, and handing on the outcomes in input order. */
#pragma once

#include "cmd/tsv-each/join.h"

enum { MAX_PARALLEL = 128 };

/* The arguments must last until runner_finish. */
void runner_start(char *script, const struct tsv_reader *in, size_t parallel, struct join *join);

/* Serves the running scripts until the descriptor can be read. */
void runner_await(int input);

/* Takes the reader's current row, to run or to pass on. Returns when there is room for another. */
void runner_add_row(enum status status, bool run_script);

/* Waits for the last scripts. */
void runner_finish(void);
