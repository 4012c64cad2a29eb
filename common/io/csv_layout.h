/* Tells from the first lines of a CSV file how it was saved. */
#pragma once

#include "common/io/input.h"

struct csv_layout {
	char separator;
	size_t title_rows; /* records above the header, empty ones not counted */
	size_t width;      /* the cells up to the last one that any of these lines fills */
	bool spaced;       /* a blank follows each separator of the header */
};

/*
 * Looks ahead in the input and consumes nothing. A `separator` of 0 is found among comma,
 * semicolon, tab and bar; it dies if two of them fit equally well.
 */
struct csv_layout csv_find_layout(struct input *in, char separator, bool allow_title);
