/* The columns of --field, each a value picked out of the payload's JSON. They start zeroed. */
#pragma once

#include "common/base/buf.h"
#include "common/pipe/header.h"

struct field_column {
	struct view path;
	bool was_found;
};

struct field_columns {
	ARRAY(struct field_column) list;
	struct buf cells, text;
};

/* `option` is NAME or COLUMN=NAME, and must outlive the columns. Dots in NAME enter objects. */
void field_columns_add(struct field_columns *columns, struct header *header, const char *option);

/* A tab and an escaped cell for each column. Good until the next call. */
struct view field_columns_pick(struct field_columns *columns, struct view json);

/* Names each field that no payload had, which may be a misspelling. */
void field_columns_warn(const struct field_columns *columns);
