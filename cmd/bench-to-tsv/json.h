/* JSON reports, through json-c. Objects and views belong to the reader's document. */
#pragma once

#include <json.h>

#include "cmd/bench-to-tsv/reader.h"

/* Parses the value at the front of *text, removes it from there, and makes it the document. */
json_object *parse_json(struct reader *reader, struct view *text);

enum { LONGEST_JSON_LINE = 4 << 20 };

/* The same for the current line, in a format with a value on each. */
json_object *parse_json_line(struct reader *reader);

/* All that remains of the file, from the current line on. Dies if it is too large to parse. */
struct view read_json_text(struct reader *reader);

/*
 * A member of an object. One that is absent or null gives NULL, empty text or NAN, and one of
 * another type dies.
 */
json_object *member_array(const struct reader *reader, json_object *object, const char *key);
json_object *member_object(const struct reader *reader, json_object *object, const char *key);
struct view member_text(const struct reader *reader, json_object *object, const char *key);
double member_real(const struct reader *reader, json_object *object, const char *key);

/* NULL is an empty array. */
size_t item_count(json_object *array);

/* NULL or NAN for null, or past the end. `key` names the array in a message. */
json_object *item_at(json_object *array, size_t place);
json_object *item_array(const struct reader *reader, json_object *array, size_t place,
			const char *key);
double item_real(const struct reader *reader, json_object *array, size_t place, const char *key);

bool is_json_number(json_object *value);
bool has_member(json_object *object, const char *key);

/* Adds parameters as " (a=1, b=2)", with `between` for the "=". NULL has none. */
void add_members(struct buf *to, json_object *object, const char *between);

/* A sample for each time in an array. `scale` makes them nanoseconds. */
void add_timings(struct reader *reader, struct benchmark *benchmark, json_object *times,
		 const char *key, double scale);

/* Gives a benchmark that has no samples the member `median`, or else `mean`, as its one. */
void add_stand_in(struct reader *reader, struct benchmark *benchmark, json_object *statistics,
		  const char *median, const char *mean, double scale);
