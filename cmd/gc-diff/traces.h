/* The traces that an operand stands for. */
#pragma once

#include "common/io/cli.h"

/* The path itself, or every trace below it if it is a folder, sorted. Dies if there are none. */
struct cli_words find_traces(char *path);
