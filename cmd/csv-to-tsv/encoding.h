/* Text in another encoding than UTF-8. */
#pragma once

#include "common/io/input.h"

/* Converts all of the input into a temporary file, closes it, and returns that file's input. */
struct input *convert_to_utf8(struct input *in, const char *encoding);
