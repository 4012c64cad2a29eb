/* As profile_read, for an input in memory. It is in harness.c. */
#pragma once

#include "common/profile/reader.h"

void profile_read_input(struct profile *profile, struct input *in,
			const struct profile_options *options);
