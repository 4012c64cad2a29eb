/* A column that is compared, and the options that set the terms on which it is judged. */
#pragma once

#include "common/io/cli.h"
#include "common/stats/judgement.h"
#include "common/stream/schema.h"

/* What to make of a drop to zero. */
enum zero_policy {
	ZERO_SUSPECT,
	ZERO_OK_UNLESS_IDLE, /* see schema_find_work */
	ZERO_OK,
};

struct metric {
	struct view name;
	enum unit unit;
	struct terms terms;
	enum zero_policy zero;
	bool is_named_higher; /* by --higher, which no row can overrule */
	bool is_coarse;  /* a side states a resolution, so its repeats are no sign that it is exact
			  */
	bool has_traits; /* perhaps some that its name does not tell */
};

/* One use of --threshold or --floor. */
struct limit {
	struct view metrics; /* a column's name or a pattern; empty for all */
	double value;
};

typedef ARRAY(struct limit) limit_list;

struct metric_options {
	limit_list thresholds, floors;
	struct pattern *higher, *zero_ok; /* or NULL */
};

/* Entries of an option table, for a struct metric_options. */
#define THRESHOLD_OPTION(options)                                                       \
	{                                                                               \
		"threshold", 0, "[METRIC=]PCT", "the margin of no change (default 5%)", \
			.set = set_threshold, .to.other = &(options), .repeats = true   \
	}
#define FLOOR_OPTION(options)                                                           \
	{                                                                               \
		"floor", 0, "[METRIC=]N", "the least margin, in the metric's own unit", \
			.set = set_floor, .to.other = &(options), .repeats = true       \
	}
#define HIGHER_OPTION(options)                                                \
	{                                                                     \
		"higher", 0, "RE", "more metrics for which higher is better", \
			CLI_PATTERN(&(options).higher)                        \
	}
#define ZERO_OK_OPTION(options)                                                          \
	{                                                                                \
		"zero-ok", 0, "RE", "what may drop to 0 (default: allocations, _count)", \
			CLI_PATTERN(&(options).zero_ok)                                  \
	}

void set_threshold(const struct cli_option *option, const char *text);
void set_floor(const struct cli_option *option, const char *text);

/* The terms for a column of `header`, which must outlive the metric. */
struct metric metric_for(const struct metric_options *options, const struct header *header,
			 size_t column);

/*
 * Takes on the sides' `traits` cells, and raises the floor to the sum of their resolutions. If
 * their units differ, adds a note and returns false.
 */
bool metric_agree(struct metric *metric, struct view base, struct view cand, struct buf *note);

static inline bool is_zero_ok(const struct metric *metric, bool is_idle)
{
	return metric->zero == ZERO_OK || (metric->zero == ZERO_OK_UNLESS_IDLE && !is_idle);
}

/* The metric as it is in a row that has this `traits` cell. */
struct metric metric_as_stated(struct metric metric, struct view stated);

/* Dies if a threshold or floor is for no column at all, as when it is mistyped. */
void require_limits_used(const struct metric_options *options, const struct header *header);

/* If --higher matches no column, adds the note for an `unchecked` row and returns true. */
bool describe_unused_higher(struct buf *to, const struct metric_options *options,
			    const struct header *header);
