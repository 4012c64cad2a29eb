/* The stream of events on standard output. */
#pragma once

#include "cmd/nettrace-to-tsv/event.h"
#include "cmd/nettrace-to-tsv/field_columns.h"
#include "cmd/nettrace-to-tsv/settings.h"
#include "common/base/number.h"

/* Rows start zeroed. */
struct rows {
	struct header header;
	struct field_columns fields;
	bool has_stacks, has_marks;
	unsigned pointer_size;
	ARRAY(struct view) kind_cells; /* by kind: provider, event, id and version */
	struct arena arena;
};

/* Settles the columns, and dies if the options for them are wrong. */
void rows_prepare(struct rows *rows, const struct settings *settings);

/* Writes the header. */
void rows_start(struct rows *rows, unsigned pointer_size);

void rows_define(struct rows *rows, const struct event_kind *kind);
void rows_write(struct rows *rows, const struct event *event);

/* Writes `json` in place of the event's payload. */
void rows_write_json(struct rows *rows, const struct event *event, struct view json);

/* Writes an event of the provider perfpipe, if those are wanted, at the time and thread of `where`.
 */
void rows_write_own(struct rows *rows, const struct event *where, const char *name,
		    struct view json);
