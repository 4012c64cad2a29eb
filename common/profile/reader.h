/* The one reader of profiles: folded text, rows of stacks, samples, and recordings. */
#pragma once

#include "common/io/input.h"
#include "common/profile/options.h"
#include "common/profile/profile.h"

struct builder;

/* Adds the sum of the files as the profile's next run. Dies on bad input. */
void profile_read(struct profile *profile, struct cli_words paths,
		  const struct profile_options *options);

/* Adds one input of any format but a recording. It stays the caller's. */
void add_any_format(struct builder *builder, struct input *in);
