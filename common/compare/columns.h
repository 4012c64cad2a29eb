/* Which columns name a case, and which are compared. */
#pragma once

#include "common/compare/feed.h"
#include "common/compare/metric.h"
#include "common/stream/key.h"

struct column_options {
	const char *by;        /* or NULL */
	struct cli_words keys; /* or none */
	struct cli_words runs; /* or none */
	struct metric_choice chosen;
};

/* Entries of an option table, for a struct column_options. */
#define COLUMN_OPTIONS(options)                                                            \
	{ "key", 0, "COLUMNS", "what names a case (default: labels, or text)",             \
	  CLI_NAMES(&(options).keys) },                                                    \
		{ "runs", 0, "COLUMNS", "more columns that tell the runs of a case apart", \
		  CLI_NAMES(&(options).runs) },                                            \
		METRIC_OPTIONS((options).chosen)

/* Each column is a place in `header`. */
struct columns {
	struct header header; /* the union of the feeds' */
	size_t by;            /* or NOT_FOUND */
	column_list keys;     /* without `by` */
	column_list metrics;
	struct header numeric; /* all that can be chosen as metrics */
	column_list doubtful;  /* numeric, but they could be keys */
	column_list runs;      /* the labels that tell processes apart */
	size_t assumed_run;    /* one of those that may be a key instead, or NOT_FOUND */
	size_t sample;         /* the label that tells a process's rows apart, or NOT_FOUND */
	size_t work;           /* see schema_find_work */
	size_t traits;         /* or NOT_FOUND */
	bool keys_inferred;    /* from the cells, as nothing else said which they are */
};

bool is_listed(const column_list *list, size_t column);
void remove_column(column_list *list, size_t column);

/* Dies if an option names a column that a feed lacks, or a column reads two ways. Never freed. */
struct columns columns_choose(const struct column_options *options, const struct feed *feeds,
			      size_t count);

/* Adds the note of an `unchecked` row, for a doubtful column that turns out to look like a key. */
void describe_pooled_column(struct buf *to, const struct columns *columns, size_t column);

/* Adds both readings of `assumed_run`, and the option for each. */
void describe_assumed_run(struct buf *to, const struct columns *columns);
