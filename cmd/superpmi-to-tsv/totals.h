/* The totals of SuperPMI's CSV files, by collection, group and JIT. */
#pragma once

#include "common/io/csv_reader.h"
#include "common/pipe/header.h"

enum group { OVERALL, MIN_OPTS, FULL_OPTS, GROUP_COUNT };
enum side { BASE, DIFF, SIDE_COUNT };

extern const char *const GROUP_NAMES[GROUP_COUNT];
extern const char *const SIDE_NAMES[SIDE_COUNT];

/* The measures that every layout has, in the order of their columns. */
enum { CONTEXTS, INSTRUCTIONS, CODE_BYTES, CONTEXTS_WITH_DIFFS, MISSING_COUNT, FAILING_COUNT };

struct total {
	struct number value;
	bool measured;
};

/* An output row, by measure; those past the end were not measured. An empty one is not written. */
typedef ARRAY(struct total) total_list;

struct collection {
	total_list rows[GROUP_COUNT][SIDE_COUNT];
};

/* Starts with totals_start. Owns all of its memory. */
struct totals {
	struct header measures;
	MAP(struct collection) collections; /* by name */
};

void totals_start(struct totals *totals);

/* The place of the measure of that name, which is added if it is new. */
size_t totals_measure(struct totals *totals, struct view name);

/* Dies if an earlier file gave this side of the collection. */
void claim_side(const struct collection *collection, enum side side, const struct input *in);

void row_add(total_list *row, size_t measure, struct number value);
