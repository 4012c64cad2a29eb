/* The rules for what is measured: the column that each figure gets, its unit and its direction. */
#pragma once

#include "common/stream/schema.h"

/* A figure of a format's own, or a counter that a user named. */
struct measure {
	struct view name; /* as the tool spells it */
	struct view column;
	struct traits traits; /* a reader that knows better may set them */
	bool is_own;
	bool is_listed; /* a mark for the caller of measures_place */
	size_t place;   /* among the columns, as measures_place last set it */
};

/* Call it first. Measures last from then on, and own their names. */
void measures_start(void);

/* Of the measures that have a value, in the order of their first. */
const struct header *measure_columns(void);

/* A figure of the format's own. No counter can take its column. */
struct measure *own_measure(const char *column);

struct measure *time_measure(void);

/* A user's counter. Its column has the words of `spelling`, and its traits follow from `name`. */
struct measure *counter_measure(struct view name, struct view spelling);

/* Gives a measure that has a value its column. */
void measure_used(struct measure *measure);

/*
 * Sorts the measures of one benchmark, and gives each a place of its own. Where names give the
 * same column, the others get NAME_2, NAME_3 and so on, whatever order they came in.
 */
void measures_place(struct measure **used, size_t count);

/* Nanoseconds in ns, us, ms, s and their other spellings; NAN for anything else. */
double nanoseconds_in(struct view unit);

/* What K, M, G, T or P multiplies by, with a base of 1000 or 1024. Anything else gives 1. */
double prefix_scale(struct view prefix, double base);
