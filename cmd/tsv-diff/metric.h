/* A column that is compared, and the terms on which it is judged. */
#pragma once

#include "common/io/cli.h"
#include "common/pipe/header.h"
#include "common/stream/units.h"

/* What to make of a drop to zero. */
enum zero_policy {
	ZERO_SUSPECT,
	ZERO_OK_UNLESS_IDLE, /* but not in a GC summary of no GCs */
	ZERO_OK,
};

struct metric {
	struct view name;
	enum unit unit;
	double threshold_pct, floor;
	bool higher_is_better;
	enum zero_policy zero;
	bool varies; /* in some case; otherwise the metric is exact */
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

/* Each takes an option's [METRIC=]VALUE, or refuses it. */
void add_threshold(struct metric_options *options, const struct cli_option *option,
		   const char *text);
void add_floor(struct metric_options *options, const struct cli_option *option, const char *text);

/* The terms for a column of `header`, which must outlive the metric. */
struct metric metric_for(const struct metric_options *options, const struct header *header,
			 size_t column);

/* Dies if a threshold or floor is for no column at all, as when it is mistyped. */
void require_limits_used(const struct metric_options *options, const struct header *header);
