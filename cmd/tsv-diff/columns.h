/* Which columns name a case, and which are compared. */
#pragma once

#include "cmd/tsv-diff/feed.h"
#include "common/stream/key.h"

struct column_options {
	const char *by;         /* or NULL */
	struct cli_words keys;  /* or none */
	struct pattern *metric; /* or NULL */
};

/* Each column is a place in `header`. */
struct columns {
	struct header header; /* the union of the feeds' */
	size_t by;            /* or NOT_FOUND */
	column_list keys;     /* without `by` */
	column_list metrics;
	column_list numeric; /* all that --metric could have chosen */
	column_list runs;    /* the labels that tell runs apart, when each run has `sample`s */
	bool keys_inferred;  /* from the cells, as nothing else said which they are */
};

/* Dies if an option names a column that a feed lacks. The result is never freed. */
struct columns columns_choose(const struct column_options *options, const struct feed *feeds,
			      size_t count);
