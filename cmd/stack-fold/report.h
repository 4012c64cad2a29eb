/* The three ways to write a profile to standard output. */
#pragma once

#include "cmd/stack-fold/profile.h"

/* Rows of `stack weight`, heaviest first. */
void write_stacks(const struct profile *profile);

/* FlameGraph's lines of "root;...;leaf WEIGHT", in byte order. */
void write_folded(const struct profile *profile);

/* A row for each function, module or detail, with its self and total weight, heaviest first. */
void write_parts(const struct profile *profile, enum part by, enum owner per);
