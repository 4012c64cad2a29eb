/* Cells reach the script as environment variables, so that sh never parses them as code. */
#pragma once

#include "common/pipe/tsv_reader.h"

struct environment {
	struct intern names;     /* the script's words that name a column */
	ARRAY(size_t) columns;   /* for each of `names` */
	ARRAY(char *) variables; /* ours, then one for each of `columns`, then NULL */
	size_t inherited;
	struct arena row;
};

struct environment environment_for(const char *script, const struct header *header);

/* Sets `variables` from the current row. If a cell cannot be one, adds why to `trouble`. */
bool environment_set_row(struct environment *environment, const struct tsv_reader *in,
			 struct buf *trouble);

void environment_free(struct environment *environment);
