#pragma once

#include <stddef.h>

/*
 * Makes valid UTF-8 fit in `limit` bytes by cutting out its middle, in place, and returns the new
 * length. A program's first words and its last are what explain a failure.
 */
size_t shorten(char *text, size_t len, size_t limit);
