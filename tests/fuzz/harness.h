/*
 * A fuzz target defines fuzz_one. Dying is a fair answer to bad input: the harness catches it,
 * frees what came from common/base/alloc.h, and drops what went to standard output. So a target
 * must not keep such memory in a static from one call to the next.
 */
#pragma once

#include "common/io/input.h"

/* The harness closes the input. */
void fuzz_one(struct input *in);
