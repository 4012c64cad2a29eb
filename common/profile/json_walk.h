/*
 * Reads a large JSON document a piece at a time. json-c takes 80 bytes for a number and 800 for an
 * object, so the outer arrays and objects are stepped through, and it builds only what they hold.
 */
#pragma once

#include "common/io/json.h"

struct json_walk {
	struct input *in;
	json_tokener *tokener;
	json_object *value; /* the last that was taken */
	struct buf key;
	bool is_at_start; /* of an array or object */
};

/* Whether the text opens an object, and has the quoted `key` somewhere. */
bool starts_as_json_with(struct view start, const char *key);

/* Calls `read` inside the document's outer object. Dies on bad JSON, and if text follows it. */
void walk_json(struct input *in, void (*read)(struct json_walk *walk, void *context),
	       void *context);

/* Steps into the array or object that is next: `bracket` is '[' or '{'. */
void walk_into(struct json_walk *walk, char bracket);

/* Each steps to the next value, which must then be taken or entered; or out, and returns false. */
bool walk_item(struct json_walk *walk);
bool walk_member(struct json_walk *walk);

static inline bool walk_is_at(const struct json_walk *walk, const char *key)
{
	return view_is(buf_view(&walk->key), key);
}

/* The next value, good until the next step. */
struct json walk_take(struct json_walk *walk);

/* Dies if it is absent. */
double walk_number(const struct json_walk *walk, struct json number);
