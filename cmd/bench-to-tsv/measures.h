/* The rules for what is measured: the column that each figure gets, its unit and its direction. */
#pragma once

#include "common/stream/schema.h"

/* A figure of a format's own, or a counter that a user named. */
struct measure {
	struct view name; /* as the tool spells it */
	struct view column;
	struct traits traits; /* a reader that knows better may set them */
	bool is_own;
	size_t place; /* among the columns, as measures_place last set it */
};

enum { TIME_MEASURE = 0 };

/* Starts with measures_start. Measures are known by their number, and own their names. */
struct measures {
	ARRAY(struct measure) all;
	struct header columns; /* of the measures that have a value, in the order of their first */
	struct intern keys;
	struct arena arena;
};

void measures_start(struct measures *measures);

/* A figure of the format's own. No counter can take its column. */
size_t own_measure(struct measures *measures, struct view column);

/* A user's counter. Its column has the words of `spelling`, and its traits follow from `name`. */
size_t counter_measure(struct measures *measures, struct view name, struct view spelling);

/* Gives a measure that has a value its column. */
void measure_used(struct measures *measures, size_t measure);

/*
 * Sorts the measures of one benchmark, and gives each a place of its own. Where names give the
 * same column, the others get NAME_2, NAME_3 and so on, whatever order they came in.
 */
void measures_place(struct measures *measures, struct measure **used, size_t count);

/* Nanoseconds in ns, us, ms, s and their other spellings; NAN for anything else. */
double nanoseconds_in(struct view unit);
