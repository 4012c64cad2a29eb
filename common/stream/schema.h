/* The role, unit and direction of every column. perfpipe-tsv(5) states the rule, under COLUMNS. */
#pragma once

#include "common/pipe/header.h"
#include "common/stream/units.h"

enum role {
	ROLE_KEY,        /* names a case */
	ROLE_SAMPLE,     /* only tells samples of one case apart */
	ROLE_OUTCOME,    /* `status` or `message` */
	ROLE_IDENTIFIER, /* a number that measures nothing, such as a pid */
	ROLE_TEXT,       /* such as what a job printed */
	ROLE_METRIC,
};

enum position { IN_PLAIN_TABLE, AMONG_LABELS, IN_OUTCOME, AMONG_MEASURES };

/* What a column's cells hold. It starts zeroed, which leaves a role to the name and position. */
struct survey {
	size_t numbers;      /* and what was meant as one, such as NaN or 1,5 */
	size_t placeholders; /* such as n/a */
	size_t words;
};

void survey_add(struct survey *survey, struct view cell);

/* Stray words leave a column numeric: they are faults, and to take it for a key would hide them. */
static inline bool survey_is_numeric(struct survey seen)
{
	return seen.numbers > 0 && seen.numbers >= seen.words;
}

enum position schema_position(const struct header *header, size_t column);
enum role schema_role(struct view name, enum position position, struct survey seen);

/* Whether a label of this name only tells samples apart. */
bool is_sample_label(struct view name);

/* Whether it tells processes apart. The rows of one process share its luck, and are one sample. */
bool is_run_label(struct view name);

/* Whether it only numbers things as they come, and so tells rows apart but never names a case. */
bool is_serial_number(struct view name);

/* The column that counts what a summary sums up, so that 0 means it was idle; or NOT_FOUND. */
size_t schema_find_work(const struct header *header);

/* What a metric's numbers mean. */
struct traits {
	enum unit unit;
	bool higher_is_better;
	double resolution; /* the step of a coarse measurement, in the metric's unit; or 0 */
};

/* The column in which a row states what names do not tell, as in "flops=higher weight=ns". */
#define TRAITS_COLUMN "traits"

/* That column, or NOT_FOUND. */
size_t schema_find_traits(const struct header *header);

/* `stated` is the row's cell in that column, which may be empty. */
struct traits schema_traits(struct view name, struct view stated);

/* Adds to such a cell whatever the name alone does not tell. */
void schema_state_traits(struct buf *cell, struct view name, struct traits traits);

/* The unit that a name tells. */
enum unit unit_of(struct view name);

/* Whether a drop to zero is believable. Code can stop allocating; it cannot take no time. */
bool may_reach_zero(struct view name);
