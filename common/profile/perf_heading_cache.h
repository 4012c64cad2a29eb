/*
 * Most headings differ from an earlier one only in their digits, and so split at the same places.
 * Remembering those places is several times faster than weighing the readings again.
 */
#pragma once

#include "common/base/intern.h"
#include "common/profile/perf_heading.h"

/* It starts zeroed and stays small. */
typedef MAP(struct heading) heading_cache; /* by shape, as views into it */

/* As heading_parse, for a line in an input's window: it reads into the padding. */
bool heading_cache_parse(heading_cache *cache, struct view line, const struct layouts *layouts,
			 struct heading *heading);

void heading_cache_free(heading_cache *cache);
