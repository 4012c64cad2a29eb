/* As profile_read, for an input in memory. */
#pragma once

#include "common/profile/builder.h"
#include "common/profile/reader.h"

static inline void profile_read_input(struct profile *profile, struct input *in,
				      const struct profile_options *options)
{
	struct builder builder = builder_start(profile, options);

	add_any_format(&builder, in);
	builder_finish(&builder);
}
