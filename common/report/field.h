/* The columns of a report as people read them: 12.3 ms, +8% to +15%, 0 → 24. */
#pragma once

#include "common/report/report.h"

enum { MAX_FIELDS = 200 };

enum field_kind {
	FIELD_TEXT,
	FIELD_FILE,    /* which of several the row is from */
	FIELD_METRIC,  /* of a comparison */
	FIELD_LOG,     /* what a job printed */
	FIELD_OUTCOME, /* the status or verdict */
	FIELD_NOTE,    /* what a comparison's message adds to its numbers */
	FIELD_NUMBER,  /* in the unit of its column; this and those below are numeric */
	FIELD_MEASURE, /* in the unit of the row's metric */
	FIELD_CHANGE,
	FIELD_INTERVAL,
	FIELD_MARGIN,
	FIELD_CHANCE,
	FIELD_SAMPLES,
	FIELD_ROUNDS,
};

struct field {
	struct view title;
	enum field_kind kind;
	size_t column;
};

struct fields {
	struct field at[MAX_FIELDS];
	size_t len;
	size_t left_out; /* past MAX_FIELDS */
};

/* The fields, less those of empty columns. Good for as long as the report. */
struct fields fields_of(const struct report *report);

struct field field_of_column(const struct report *report, size_t column);

/* The place of a column's field, or NOT_FOUND. */
size_t fields_find(const struct fields *fields, size_t column);

/* Whether the field has text in any of these rows. */
bool field_is_used(const struct report *report, struct field field, struct entry_run rows);

/* Whether a table is one row, and so wide that it reads better downwards. */
bool reads_downwards(const struct report *report, const struct fields *fields);

/* Whether a key of a comparison is the same in all of several rows, and so is said only once. */
bool is_common_label(const struct report *report, size_t column);

static inline bool field_is_numeric(const struct field *field)
{
	return field->kind >= FIELD_NUMBER;
}

/* Replaces `text` by the field's text in a row, not escaped, and returns a view of it. */
struct view field_text(struct buf *text, const struct report *report, struct field field,
		       const struct entry *entry);

/* What a numeric field is sorted by, or NAN. */
double field_value(const struct report *report, struct field field, const struct entry *entry);
