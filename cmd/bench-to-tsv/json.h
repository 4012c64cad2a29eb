/* JSON reports, through json-c. Objects and views belong to the reader's document. */
#pragma once

#include <json.h>

#include "cmd/bench-to-tsv/reader.h"

/* Parses the value at the front of *text, removes it from there, and makes it the document. */
json_object *parse_json(struct reader *reader, struct view *text);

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

/* NAN for null, or past the end. `key` names the array in a message. */
double item_real(const struct reader *reader, json_object *array, size_t place, const char *key);

bool is_json_number(json_object *value);
