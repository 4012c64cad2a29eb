/* Student's t distribution. `freedom` is at least 1. */
#pragma once

#include <stddef.h>

/* The chance of a value further from 0 than `t`, which may be infinite. */
double student_p(double t, size_t freedom);

/* The t for which that chance is `p`. */
double student_quantile(double p, size_t freedom);
