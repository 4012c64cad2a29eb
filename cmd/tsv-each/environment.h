/* Cells reach the script as environment variables, so that sh never parses them as code. */
#pragma once

#include "common/base/buf.h"
#include "common/pipe/header.h"

struct variable {
	size_t column;
	struct buf entry; /* NAME=VALUE, which is part of our environment */
};

struct environment {
	struct intern names;              /* the script's words that name a column */
	ARRAY(struct variable) variables; /* for each of `names` */
};

struct environment environment_for(const char *script, const struct header *header);

/* Sets them in this process. If a cell cannot be one, adds why to `trouble`. */
bool environment_set_row(struct environment *environment, const struct view *row,
			 struct buf *trouble);

/* For one that has set nothing. */
