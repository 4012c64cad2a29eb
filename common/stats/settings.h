/* Tells the settings of an experiment, such as sizes, from its measurements. */
#pragma once

#include "common/stats/numbers.h"

/* Whether two sets of a column's values look like the same few settings. It overwrites both. */
bool look_like_settings(struct numbers *one, struct numbers *other);
