/* Cells reach the script as environment variables, so that sh never parses them as code. */
#pragma once

#include "common/base/buf.h"
#include "common/pipe/header.h"

struct variable {
	size_t column;
	struct buf entry; /* NAME=VALUE, which is part of our environment */
};

/* By the script's words that name a column. */
typedef MAP(struct variable) variable_map;

variable_map environment_for(const char *script, const struct header *header);

/* Sets them in this process. If a cell cannot be one, adds why to `trouble`. */
bool environment_set_row(variable_map *environment, const struct view *row, struct buf *trouble);
