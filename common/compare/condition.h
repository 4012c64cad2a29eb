/* Conditions on a row, such as `gen>=1` or `reason~^Alloc`. See tsv-where(1). */
#pragma once

#include "common/pipe/tsv_reader.h"

enum relation { EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST, MATCHES, NOT_MATCHES };

/* The views point into `text`, which is borrowed. */
struct condition {
	const char *text;
	struct view name, value;
	enum relation relation;
	bool is_numeric;
	size_t traits; /* the column that gives each row's unit, or NOT_FOUND */
	struct number number;
	struct pattern *pattern;
	size_t column, other_column; /* set by conditions_bind; the second may be NOT_FOUND */
	const char *doubt;           /* by the same: why it can hardly mean what it says; or NULL */
};

struct conditions {
	struct condition *at;
	size_t len;
};

/* Parses the leading operands that are conditions; the rest are files. */
struct conditions conditions_parse(struct cli_words operands);

/* Finds each condition's columns, or dies. Warns of one that can hardly mean what it says. */
void conditions_bind(struct conditions conditions, const struct tsv_reader *in);

/* A copy of bound conditions for another thread, as a pattern holds its last match. */
struct conditions conditions_copy(struct conditions conditions);
void conditions_free(struct conditions conditions);

/* Whether the current row meets it. An empty cell is neither less nor greater than anything. */
bool condition_holds(const struct condition *condition, const struct tsv_reader *in);
