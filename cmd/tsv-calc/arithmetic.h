/* The operators and functions of tsv-calc(1). Integers stay exact for as long as they fit. */
#pragma once

#include "common/base/number.h"

struct operation {
	const char *name;
	size_t least, most; /* arguments; a second that is left out is 0 */
	/* Takes finite numbers. A result that is not finite means that there is none. */
	struct number (*apply)(struct number a, struct number b);
	double (*of_real)(double a); /* in its place, for what is never exact */
};

/* The operator or function of that name, or NULL. */
const struct operation *find_operation(struct view name);

/* NAN, which is "not measured", if there is no result, or an argument is NAN. */
struct number operate(const struct operation *operation, struct number a, struct number b);

/* Makes an integer of 1e9, or of what was rounded, so that a product with it is exact. */
struct number integer_if_whole(struct number value);
