/* Percentiles, by linear interpolation between the two nearest ranks. */
#pragma once

#include <stddef.h>

/* `percent` is from 0 to 100. Reorders the values, in linear time. NAN if there are none. */
double percentile(double *values, size_t count, double percent);
