/* The role, unit and direction of every column. perfpipe-tsv(5) states the rule, under COLUMNS. */
#pragma once

#include "common/pipe/header.h"
#include "common/stream/units.h"

/* The column in which a producer declares what names do not tell: "flops=higher pid,tid=id". */
#define TRAITS_COLUMN "traits"

enum role {
	ROLE_UNDECLARED,
	ROLE_KEY,        /* names a case */
	ROLE_RUN,        /* tells the processes of one case apart */
	ROLE_SAMPLE,     /* tells the rows of one process apart */
	ROLE_IDENTIFIER, /* a number that measures nothing, such as a pid */
	ROLE_TEXT,       /* such as what a job printed */
	ROLE_METRIC,
	ROLE_KEY_OR_RUN, /* its producer did not say which */
	ROLE_OUTCOME,    /* `status` or `message` */
};

/* What is known of a column without looking at its cells. */
struct traits {
	enum unit unit;
	bool higher_is_better;
	bool states_direction; /* or else that is only the rule for its name */
	double resolution;     /* the step of a coarse measurement, in the metric's unit; or 0 */
	enum role role;
	bool counts_work; /* the row sums up this many things, so 0 means that the run was idle */
};

/* The place of `traits`, or NOT_FOUND. Below, `stated` is a row's cell there, and may be empty. */
size_t schema_find_traits(const struct header *header);

/* Overrules `traits` with what the cell says of that name. */
void schema_apply(struct traits *traits, struct view name, struct view stated);

/* What the name and the cell tell. */
struct traits schema_traits(struct view name, struct view stated);

/* The same, and right for a table that an earlier release stored too. */
struct traits schema_traits_in(const struct header *header, struct view name, struct view stated);

/* Adds to such a cell whatever the name alone does not tell. */
void schema_state_traits(struct buf *cell, struct view name, struct traits traits);

/* The column that counts_work, or NOT_FOUND. */
size_t schema_find_work(const struct header *header, struct view stated);

/* What an undeclared column's cells hold. It starts zeroed. */
struct survey {
	bool has_numbers;      /* or what was meant as one, such as NaN or 1,5 */
	bool has_placeholders; /* such as n/a */
	bool has_words;
	bool starts_with_word;
};

void survey_add(struct survey *survey, struct view cell);

/* Never ROLE_UNDECLARED. With a zeroed survey, an undeclared measure is a metric. */
enum role schema_role(const struct header *header, size_t column, struct view stated,
		      struct survey seen);

enum position { IN_PLAIN_TABLE, AMONG_LABELS, IN_OUTCOME, AMONG_MEASURES };

enum position schema_position(const struct header *header, size_t column);

/* Whether the format itself says that a label of this name tells runs or samples apart. */
bool is_sample_label(struct view name);

/* The unit that a name tells. */
enum unit unit_of(struct view name);

/* Whether the name tells of a count or of allocation. Code can stop allocating, but takes time. */
bool may_reach_zero(struct view name);
