/* Judging a run that has ended. */
#pragma once

#include "cmd/tsv-each/run.h"

/* Adds to `run->trouble` why the script's output cannot be used, if it cannot. */
void outcome_check(struct run *run);

/* The script's output from its start. Release with input_close. */
struct input *outcome_open(const struct run *run);
