/* A column that is compared, and the options that set the terms on which it is judged. */
#pragma once

#include "common/io/cli.h"
#include "common/stats/judgement.h"
#include "common/stream/schema.h"

enum { DEFAULT_THRESHOLD_PCT = 5 };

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
	bool is_named_higher, is_named_lower; /* by an option, which no row can overrule */
	bool may_be_rate;    /* by its name, and nothing says which way is better */
	bool is_coarse;      /* a side states a resolution, so repeats do not make it exact */
	bool has_traits;     /* perhaps some that its name does not tell */
	struct traits given; /* what holds in a row that states nothing */
};

/* One use of --threshold or --floor. */
struct limit {
	struct view metrics; /* a column's name or a pattern; empty for all */
	double value;
};

typedef ARRAY(struct limit) limit_list;

struct metric_options {
	limit_list thresholds, floors;
	struct pattern *higher, *lower, *zero_ok; /* or NULL */
};

/* What --metric and --metrics ask for. The two add up. */
struct metric_choice {
	struct pattern *pattern; /* or NULL */
	struct cli_words names;  /* each must be measured, in every case */
};

#define METRIC_OPTIONS(choice)                                                                 \
	{ "metrics", 0, "COLUMNS", "judge these metrics, each of which must be measured",      \
	  CLI_NAMES(&(choice).names) },                                                        \
	{                                                                                      \
		"metric", 0, "RE", "judge the metrics that match, of which there must be one", \
			CLI_PATTERN(&(choice).pattern)                                         \
	}

static inline bool is_choice_made(const struct metric_choice *choice)
{
	return choice->pattern || choice->names.len > 0;
}

/* Whether --metrics gives it. A case that does not measure it is then `unchecked`. */
bool is_metric_named(const struct metric_choice *choice, struct view name);

/* Whether either option asks for it; with neither, `by_default`. */
bool is_metric_chosen(const struct metric_choice *choice, struct view name, bool by_default);

/* Dies if a name is not among `measures`, or the pattern matches none of them. */
void require_choice_met(const struct metric_choice *choice, const struct header *measures);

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
#define LOWER_OPTION(options)                                          \
	{                                                              \
		"lower", 0, "RE", "metrics for which lower is better", \
			CLI_PATTERN(&(options).lower)                  \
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
 * their units or directions differ, adds a note and returns false.
 */
bool metric_agree(struct metric *metric, struct view base, struct view cand, struct buf *note);

static inline bool is_zero_ok(const struct metric *metric, bool is_idle)
{
	return metric->zero == ZERO_OK || (metric->zero == ZERO_OK_UNLESS_IDLE && !is_idle);
}

/* The metric as it is in a row that has this `traits` cell. */
struct metric metric_as_stated(struct metric metric, struct view stated);

/* Adds to such a cell what the metric's name does not tell. */
void metric_state_traits(struct buf *cell, const struct metric *metric);

/* Dies if a threshold or floor is for no column at all, as when it is mistyped. */
void require_limits_used(const struct metric_options *options, const struct header *header);

/* If --higher matches no column, adds the note for an `unchecked` row and returns true. */
bool describe_unused_higher(struct buf *to, const struct metric_options *options,
			    const struct header *header);
