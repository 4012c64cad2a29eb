/* Finding the commit that brought a regression. job-bisect(1) gives the method. */
#pragma once

#include "cmd/job-bisect/measure.h"

/* What it points to is never freed. */
struct finding {
	enum { FOUND_COMMIT, FOUND_RANGE, FOUND_NOTHING, NOT_MEASURED } kind;
	const char *good, *bad; /* the commit and its parent, or the ends of the range */
	double pct;             /* the change between them; or NAN */
	const char *why;        /* it is no single commit */
};

/*
 * `seen` is the regression as it was reported, and `margin_pct` its margin or NAN. `hint` is what
 * was found for another case, which is tried first.
 */
struct finding search(struct measurer *measurer, const char *good, const char *bad, double seen,
		      double margin_pct, struct finding hint);
